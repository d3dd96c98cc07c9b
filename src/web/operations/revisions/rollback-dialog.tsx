import { NativeSelect } from "@mantine/core";
import { useState } from "react";
import { Loading, Notice } from "../../ui/states.tsx";
import { Confirmation, OwnerWarning, Subject, type DialogProps } from "../dialog.tsx";
import { useKubectl, useOperation } from "../use-operation.ts";
import { TemplateDiff } from "./template-diff.tsx";
import { canRollBackTo, useRevisions } from "./use-revisions.ts";

export default function RollbackDialog({ onClose, revision, ...target }: DialogProps & { revision?: number }) {
  const { data, problem } = useRevisions(target, { templates: true });
  const current = data?.revisions.find((kept) => kept.current);
  const choices = data?.revisions.filter(canRollBackTo) ?? [];
  // Fixed once it is shown, so that a rollout which begins meanwhile cannot change what is confirmed.
  const [number, setNumber] = useState(revision);
  if (number === undefined && current && choices[0]) setNumber(choices[0].revision);
  const chosen = choices.find((choice) => choice.revision === number);
  const operation = useOperation(target, "rollback", onClose);
  const kubectl = useKubectl(target);

  return (
    <Confirmation
      title={`Roll back this ${target.kind.kind}?`}
      command={chosen && kubectl("rollout undo", `--to-revision=${chosen.revision}`)}
      confirm="Roll back"
      destructive
      disabled={!chosen}
      state={operation}
      onConfirm={() => operation.mutate({ revision: number })}
      onClose={onClose}
    >
      <p>
        <Subject {...target.address} /> will get back the pod template of another revision, and roll it out.
      </p>
      {target.kind.kind === "StatefulSet" && (
        <Notice>A StatefulSet does not replace a pod that never became ready. Delete any such pod afterwards.</Notice>
      )}
      {problem && <Notice tone="error">The revisions could not be read: {problem.message}</Notice>}
      {!data && !problem && <Loading label="Loading the revisions" />}
      {data && choices.length === 0 && <Notice>It has no other revision to go back to.</Notice>}
      {choices.length > 0 && (
        <NativeSelect
          label="Revision"
          data={[
            ...(chosen ? [] : [{ value: "", label: "Choose a revision" }]),
            ...choices.map((choice) => ({
              value: String(choice.revision),
              label: `${choice.revision} · ${choice.changeCause || choice.images.join(", ")}`,
            })),
          ]}
          value={chosen?.revision ?? ""}
          onChange={(event) => setNumber(Number(event.currentTarget.value))}
        />
      )}
      {current && chosen && (
        <div className="dialog-box">
          <TemplateDiff from={current} to={chosen} />
        </div>
      )}
      <OwnerWarning object={target.object} />
    </Confirmation>
  );
}
