import { IconTagOff } from "@tabler/icons-react";
import type { Service } from "../../model/object.ts";
import { selectorText } from "../../model/selector.ts";
import { isWorkload } from "../../model/workloads/facts.ts";
import type { ObjectProps } from "../kinds/kind-view.ts";
import { State } from "../ui/states.tsx";
import { MergedLogs } from "./merged-logs.tsx";

/** The logs of a workload's pods, or of those behind a Service. */
export default function WorkloadLogsTab({ address: { resource, namespace = "", name }, object }: ObjectProps) {
  const namespaces = [namespace];
  if (isWorkload(resource)) {
    return (
      <MergedLogs name={name} selection={{ namespaces, controlledBy: { resource, uid: object.metadata.uid ?? "" } }} />
    );
  }
  const labelSelector = selectorText({ matchLabels: (object as Service).spec?.selector });
  if (labelSelector) return <MergedLogs name={name} selection={{ namespaces, labelSelector }} />;
  return (
    <State icon={IconTagOff} title="This Service selects no pods">
      <p>It has no selector, so there are no logs to show.</p>
    </State>
  );
}
