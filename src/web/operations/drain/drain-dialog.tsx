import { Checkbox } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import type { DrainConsent, DrainPlan, PlannedPod } from "../../../contract/drain.ts";
import { getJson, objectPath } from "../../api/http.ts";
import { toObject } from "../../navigation/links.tsx";
import { useClusterName } from "../../navigation/use-search.ts";
import { Loading, Notice } from "../../ui/states.tsx";
import { Confirmation, Subject, type DialogProps } from "../dialog.tsx";
import { OutcomeList } from "../outcome-list.tsx";
import { useKubectl, useOperation } from "../use-operation.ts";

const CONSENTS = [
  { need: "force", flag: "--force", label: "Evict pods that no controller will replace" },
  { need: "deleteEmptyDirData", flag: "--delete-emptydir-data", label: "Delete the data in emptyDir volumes" },
] as const;

const LOSSES = { force: "not replaced", deleteEmptyDirData: "loses its emptyDir data" };
const STAYS = { daemonSet: "Stays: belongs to a DaemonSet", mirror: "Stays: a static pod" };

const exhaustedBudget = (pod: PlannedPod) => pod.budgets.find((budget) => budget.disruptionsAllowed === 0);

/** What needs a decision comes first. */
const rank = (pod: PlannedPod) => (pod.stays ? 3 : pod.needs.length > 0 ? 0 : exhaustedBudget(pod) ? 1 : 2);

function fateText(pod: PlannedPod): string {
  if (pod.stays) return STAYS[pod.stays];
  const budget = exhaustedBudget(pod);
  const notes = [
    ...pod.needs.map((need) => LOSSES[need]),
    ...(budget ? [`may wait for the budget ${budget.name}`] : []),
  ];
  return ["To be evicted", ...notes].join("; ");
}

export default function DrainDialog({ onClose, ...target }: DialogProps) {
  const { address, object } = target;
  const cluster = useClusterName();
  const navigate = useNavigate();
  const { uid } = object.metadata;
  const plan = useQuery({
    queryKey: ["drain-plan", cluster, uid],
    queryFn: () => getJson<DrainPlan>(`${objectPath(address)}/drain/plan`, { cluster, uid }),
    gcTime: 0,
  });
  const pods = plan.data?.pods.toSorted((a, b) => rank(a) - rank(b)) ?? [];
  const leaving = pods.filter((pod) => !pod.stays).length;
  const asked = CONSENTS.filter(({ need }) => pods.some((pod) => pod.needs.includes(need)));
  const [consent, setConsent] = useState<DrainConsent>({});
  const flags = asked.filter(({ need }) => consent[need]).map(({ flag }) => flag);
  const operation = useOperation(target, "drain", () => {
    onClose();
    // The progress is on the first tab.
    void navigate(toObject(address));
  });

  return (
    <Confirmation
      title="Drain this Node?"
      command={useKubectl(target)("drain", "--ignore-daemonsets", ...flags)}
      confirm="Drain"
      destructive
      disabled={!plan.data || flags.length < asked.length}
      state={operation}
      // A refusal may be about a pod that has come since the preview.
      onConfirm={() => operation.mutate(consent, { onError: () => void plan.refetch() })}
      onClose={onClose}
    >
      <p>
        <Subject {...address} /> will be cordoned
        {plan.data && `, and ${leaving} of its ${pods.length} ${pods.length === 1 ? "pod" : "pods"} evicted`}.
        Disruption budgets are honoured. The drain goes on if you close this page.
      </p>
      {plan.isPending && <Loading label="Listing its pods" />}
      {plan.error && <Notice tone="error">Its pods could not be listed: {plan.error.message}</Notice>}
      <OutcomeList
        label="What happens to each pod"
        items={pods.map((pod) => ({
          ...pod,
          outcome: <span className={pod.stays ? "muted" : rank(pod) < 2 ? "caution" : ""}>{fateText(pod)}</span>,
        }))}
      />
      {asked.map(({ need, label }) => (
        <Checkbox
          key={need}
          size="xs"
          label={label}
          checked={consent[need] ?? false}
          onChange={(event) => setConsent({ ...consent, [need]: event.currentTarget.checked })}
        />
      ))}
    </Confirmation>
  );
}
