/** How far back usage is kept. */
export const HISTORY_MS = 15 * 60_000;
/** A sample stands for this long. The slowest round, after the slowest usual metrics-server, is within it. */
export const SAMPLE_LIFE_MS = 3 * 60_000;

export interface Sample {
  /** By the cluster's clock, in whole seconds. */
  atMs: number;
  /** A kubelet gives only a counter, so its first sample, and the one after a reset, have none. */
  cpuMillicores: number | undefined;
  /** The working set. */
  memoryBytes: number;
}

export const MEASURES = ["cpu", "memory"] as const;
export type Measure = (typeof MEASURES)[number];

export function amountIn(sample: Sample | undefined, measure: Measure): number | undefined {
  return measure === "cpu" ? sample?.cpuMillicores : sample?.memoryBytes;
}
