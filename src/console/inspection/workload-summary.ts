import { factsOf, type Row } from "../../cache/row.ts";
import type { PodStates, PodWarning, WorkloadSummary } from "../../contract/inspection.ts";
import type { WorkloadQuery } from "../../contract/topics/inspection.ts";
import { eventProfile } from "../../model/kinds/event.ts";
import { podProfile } from "../../model/kinds/pod.ts";
import type { Inquiry } from "../inquiry.ts";
import { selectPods } from "../workloads/members.ts";
import { countByPhase, indexEvents, servicesSelecting, type EventIndex } from "../workloads/summary.ts";
import { asPart, currencyOf, mapPart, rowGroup } from "./parts.ts";

const MAX_WARNINGS = 20;
const MAX_WARNING_LENGTH = 1000;

export async function getWorkloadSummary(inquiry: Inquiry, query: WorkloadQuery): Promise<WorkloadSummary> {
  const { resource, namespace, uid, templateLabels } = query;
  const namespaces = [namespace];
  const [pods, events, services] = await Promise.all([
    asPart(selectPods(inquiry, { namespaces, controlledBy: { resource, uid } })),
    asPart(inquiry.rows("events", namespaces)),
    asPart(inquiry.rows("services", namespaces)),
  ]);
  return {
    pods: mapPart(pods, ({ rows, sources }) => ({ states: podStates(rows), ...currencyOf(sources) })),
    warnings: mapPart(events, (cached) => podWarnings(indexEvents(cached), pods.value?.rows ?? [])),
    services: mapPart(services, (cached) => rowGroup(cached, servicesSelecting(cached.all(), templateLabels))),
  };
}

export function podStates(pods: Row[]): PodStates {
  const { running, pending, failed, succeeded } = countByPhase(pods);
  const unready = countByPhase(pods.filter((pod) => factsOf(podProfile, pod).unready)).running;
  const unknown = pods.length - running - pending - failed - succeeded;
  return { running: running - unready, unready, pending, failed, succeeded, unknown };
}

export function podWarnings(events: EventIndex, pods: Row[]): PodWarning[] {
  const placed = new Set(pods.filter((pod) => factsOf(podProfile, pod).nodeName).map(({ uid }) => uid));
  const isPast = (event: Row) =>
    factsOf(eventProfile, event).reason === "FailedScheduling" && placed.has(event.subject?.uid ?? "");
  return events
    .warningsOf(pods)
    .filter((event) => !isPast(event))
    .slice(0, MAX_WARNINGS)
    .flatMap((row) => {
      const { reason, message, count, lastSeenMs } = factsOf(eventProfile, row);
      const { uid, subject } = row;
      return subject
        ? [{ uid, reason, message: message.slice(0, MAX_WARNING_LENGTH), count, lastSeenMs, subject }]
        : [];
    });
}
