/** Worst first, which is also the order that a sort by health gives. */
export const HEALTHS = ["failing", "progressing", "unknown", "ok"] as const;
export type Health = (typeof HEALTHS)[number];

export interface Verdict {
  health: Health;
  /** A word or two for a badge, such as `CrashLoopBackOff` or `1 of 3 ready`. May be empty when all is well. */
  reason: string;
  /** The cluster's own explanation, where it gave one. */
  message: string;
  /** If the object is unchanged by then, it is ok. */
  settlesAtMs?: number;
}

const verdictOf =
  (health: Health) =>
  (reason = "", message = ""): Verdict => ({ health, reason, message });

export const ok = verdictOf("ok");
export const progressing = verdictOf("progressing");
export const failing = verdictOf("failing");
export const unknown = verdictOf("unknown");
