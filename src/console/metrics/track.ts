import type { Row } from "../../cache/row.ts";
import type { Kind } from "../../model/kind.ts";
import type { Sample } from "../../model/metrics/sample.ts";
import { RecentNames } from "./recent-names.ts";
import { SeriesTable } from "./series-table.ts";

const MAX_REMEMBERED_NAMESPACES = 5000;

export type Subject = "pods" | "nodes";

/** What one round got from a source. */
export interface Sampling {
  state: "sampling";
  source: "metrics.k8s.io" | "kubelet";
  /** What a reader needs rights on: the metrics kind, or nodes for their proxy. */
  kind: Kind;
  /** Those that were read one by one, if they were. */
  namespaces?: readonly string[];
  /** Whether the source was heard on this pod or node, even if it had no sample of it. */
  covers(row: Row): boolean;
  /** What was left out, and why. */
  gaps: string[];
  /** How long to leave the source alone, in units of `Timing.sampleMs`. */
  rest: number;
}

export type Coverage = { state: "starting" } | { state: "unavailable"; message: string } | Sampling;

/** All that is known of the usage of a cluster's pods, or of its nodes. */
export class Track {
  readonly subject: Subject;
  readonly series = new SeriesTable();
  readonly namespaces = new RecentNames(MAX_REMEMBERED_NAMESPACES);
  readonly stop: () => void;
  coverage: Coverage = { state: "starting" };

  constructor(subject: Subject, onStop: () => void) {
    this.subject = subject;
    this.stop = onStop;
  }

  /** Sources speak of names, so a sample older than the object is of an earlier one under its name. */
  record(row: Row, sample: Sample): void {
    if (sample.atMs >= row.createdMs) this.series.add(row.uid, sample, Date.now());
  }
}
