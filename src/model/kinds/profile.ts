import type { Verdict } from "../health/verdict.ts";
import type { KubeObject } from "../object.ts";

/** The object that another one speaks of. */
export interface Subject {
  group: string;
  kind: string;
  namespace: string;
  name: string;
  uid: string;
}

/** Gives equal values one copy in memory. */
export type Share = <Value extends string | object>(value: Value) => Value;

/** What we know about one kind beyond what the API server says. Every kind works without one. */
export interface KindProfile<Full extends KubeObject = KubeObject, Facts = unknown> {
  resource: string;
  /** Its content is large or secret, so lists never fetch it. */
  metadataOnly?: boolean;
  /** Replaces the general rule, which goes by conditions. */
  health?(object: Full, nowMs: number): Verdict;
  /** For a column other than Age whose cell counts from an instant: that instant. */
  instant?(object: Full, column: string): string | undefined;
  subject?(object: Full): Subject;
  /** What a row keeps of the object, for answers that need more than its cells. */
  facts?(object: Full, share: Share): Facts;
  /** The resources that it owns directly. Without this, they are searched for among the likely ones. */
  owns?: string[];
}
