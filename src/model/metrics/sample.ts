import { isWorkload } from "../workloads/facts.ts";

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

export const MEASURE_NAMES: Record<Measure, string> = { cpu: "CPU", memory: "Memory" };

export const SOURCE_NAMES = { "metrics.k8s.io": "metrics.k8s.io", kubelet: "the kubelets" };

/** What a cell says in place of an amount. Never zero, which is a measurement. */
export const NO_USAGE = { noSource: "unavailable", notSampled: "<unknown>", notRunning: "<none>" };

/** Pods, nodes and workloads. */
export function hasUsage(resource: string): boolean {
  return resource === "pods" || resource === "nodes" || isWorkload(resource);
}

export function amountIn(sample: Sample | undefined, measure: Measure): number | undefined {
  return measure === "cpu" ? sample?.cpuMillicores : sample?.memoryBytes;
}
