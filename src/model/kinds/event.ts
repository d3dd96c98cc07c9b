import { failing, ok } from "../health/verdict.ts";
import { groupOf, type Event } from "../object.ts";
import type { KindProfile, Subject } from "./profile.ts";

/** `events.k8s.io` serves the same events as the core group, under other field names. */
interface EitherEvent extends Omit<Event, "involvedObject"> {
  involvedObject?: Event["involvedObject"];
  regarding?: Event["involvedObject"];
  note?: string;
  deprecatedCount?: number;
  deprecatedFirstTimestamp?: string;
  deprecatedLastTimestamp?: string;
}

export interface EventFacts {
  type: string;
  reason: string;
  message: string;
  count: number;
  firstSeenMs: number;
  lastSeenMs: number;
  /** The part of its subject that it is about, such as one container. */
  fieldPath: string;
  sourceComponent: string;
  sourceHost: string;
}

const SOUNDS_LIKE_WARNING = /failed|err|exceeded|invalid|unhealthy|mismatch|insufficient|conflict|outof|nil/i;

function typeOf({ type, reason = "" }: EitherEvent): string {
  return type || (SOUNDS_LIKE_WARNING.test(reason) ? "Warning" : "Normal");
}

function firstSeen(event: EitherEvent): string | undefined {
  return event.firstTimestamp ?? event.deprecatedFirstTimestamp ?? event.eventTime ?? event.metadata.creationTimestamp;
}

function lastSeen(event: EitherEvent): string | undefined {
  return event.series?.lastObservedTime ?? event.lastTimestamp ?? event.deprecatedLastTimestamp ?? firstSeen(event);
}

export const eventProfile: KindProfile<EitherEvent, EventFacts> = {
  resource: "events",
  health: (event) => (typeOf(event) === "Warning" ? failing("Warning", event.message ?? event.note) : ok("Normal")),
  instant: (event, column) =>
    column === "Last Seen" ? lastSeen(event) : column === "First Seen" ? firstSeen(event) : undefined,
  subject(event) {
    const {
      apiVersion,
      kind = "",
      namespace = "",
      name = "",
      uid = "",
    } = event.involvedObject ?? event.regarding ?? {};
    // The kubelet puts a node's name where its UID belongs.
    return { group: groupOf(apiVersion), kind, namespace, name, uid: uid === name ? "" : uid };
  },
  facts: (event, share) => ({
    type: share(typeOf(event)),
    reason: share(event.reason ?? ""),
    message: share(event.message ?? event.note ?? ""),
    fieldPath: share((event.involvedObject ?? event.regarding)?.fieldPath ?? ""),
    sourceComponent: share(event.source?.component || event.reportingComponent || ""),
    sourceHost: share(event.source?.host || event.reportingInstance || ""),
    firstSeenMs: Date.parse(firstSeen(event) ?? "") || 0,
    count: event.series?.count ?? event.count ?? event.deprecatedCount ?? 1,
    lastSeenMs: Date.parse(lastSeen(event) ?? "") || 0,
  }),
  owns: [],
};

/** By UID where both have one, so that a namesake's events, of another group or from before, stay out. */
export function isSameSubject(a: Subject, b: Subject): boolean {
  if (a.uid && b.uid) return a.uid === b.uid;
  return a.name === b.name && a.namespace === b.namespace && a.kind === b.kind && a.group === b.group;
}
