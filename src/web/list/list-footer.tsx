import { Button } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { IconTrash } from "@tabler/icons-react";
import { lazy, useState } from "react";
import type { AccessAnswer } from "../../contract/cluster.ts";
import type { DeletionRequest } from "../../contract/operations.ts";
import type { Kind } from "../../model/kind.ts";
import { useAccessAnswers } from "../api/use-access.ts";
import { viewOf } from "../kinds/registry.ts";
import { DialogFrame } from "../operations/dialog.tsx";
import { ActionButton } from "../ui/controls.tsx";
import { OWNS_ITS_KEYS } from "./use-row-cursor.ts";
import type { Selection } from "./use-selection.ts";

const DeleteManyDialog = lazy(() => import("../operations/deletion/delete-many-dialog.tsx"));

const MAX_CHECKED_NAMESPACES = 20;

type Objects = DeletionRequest["objects"];

/** Under a list: what can be done with its selection, and the keys that work on a row. */
export function ListFooter({ kind, selection, hasRows }: { kind: Kind; selection: Selection; hasRows: boolean }) {
  const objects = selection.objects.map((object) => ({ ...object, namespace: object.namespace || undefined }));
  const access = useDeleteAccess(kind, objects);
  // A copy, so that what is confirmed is what was shown, and the results outlast their rows.
  const [doomed, setDoomed] = useState<Objects>();
  const closeDialog = () => {
    setDoomed(undefined);
    document.querySelector<HTMLElement>("[role=grid]")?.focus({ preventScroll: true });
  };

  useWindowEvent("keydown", ({ key, target }) => {
    if (doomed || objects.length === 0 || (target as Element).closest(`${OWNS_ITS_KEYS}, [data-leads-to-rows]`)) return;
    if (key === "Escape") selection.clear();
    if ((key === "Delete" || key === "Backspace") && access?.allowed) setDoomed(objects);
  });

  return (
    <>
      {hasRows && (
        <div className="list-footer">
          <strong role="status">{objects.length > 0 && `${objects.length} selected`}</strong>
          {objects.length > 0 && (
            <>
              <ActionButton icon={IconTrash} access={access} onClick={() => setDoomed(objects)}>
                Delete selected
              </ActionButton>
              <Button onClick={selection.clear}>Clear selection</Button>
            </>
          )}
          {selection.shortfall && <span role="alert">{selection.shortfall}</span>}
          <KeyHints kind={kind} />
        </div>
      )}
      {doomed && (
        <DialogFrame onClose={closeDialog}>
          <DeleteManyDialog kind={kind} objects={doomed} onDeleted={selection.remove} onClose={closeDialog} />
        </DialogFrame>
      )}
    </>
  );
}

/** Unavailable only if refused in every namespace asked about. Otherwise each object's result tells. */
function useDeleteAccess({ resource }: Kind, objects: Objects): AccessAnswer | undefined {
  const namespaces = [...new Set(objects.map(({ namespace }) => namespace))];
  const checked = namespaces.slice(0, MAX_CHECKED_NAMESPACES);
  const answers = useAccessAnswers(checked.map((namespace) => ({ verb: "delete", resource, namespace })));
  return answers.find((answer) => answer?.allowed) ?? (answers.includes(undefined) ? undefined : answers[0]);
}

function KeyHints({ kind }: { kind: Kind }) {
  const hints = [
    { key: "↑↓", label: "Move" },
    { key: "Enter", label: "Open" },
    ...viewOf(kind).tabs.filter((tab) => tab.key),
    ...(kind.verbs.includes("delete") ? [{ key: "Space", label: "Select" }] : []),
  ];
  return (
    <ul className="key-hints" aria-label="Keys for a row">
      {hints.map(({ key, label }) => (
        <li key={key}>
          <kbd>{key}</kbd> {label}
        </li>
      ))}
    </ul>
  );
}
