import { isRecord } from "../json.ts";
import { parseQuantity } from "../quantity.ts";
import type { Sample } from "./sample.ts";

export interface NamedSample {
  namespace: string;
  name: string;
  sample: Sample;
}

/** Reads a PodMetricsList or a NodeMetricsList. An item that lacks a figure is left out, and never counted as zero. */
export function readApiSamples(list: unknown): NamedSample[] {
  const items: unknown[] = isRecord(list) && Array.isArray(list.items) ? list.items : [];
  return items.flatMap((item) => {
    if (!isRecord(item) || !isRecord(item.metadata)) return [];
    const { name, namespace = "" } = item.metadata;
    const parts: unknown[] = Array.isArray(item.containers) ? item.containers : [item];
    const total = (resource: string) => parts.reduce((sum: number, part) => sum + usageOf(part, resource), 0);
    const sample = {
      atMs: typeof item.timestamp === "string" ? Date.parse(item.timestamp) : NaN,
      cpuMillicores: total("cpu") * 1000,
      memoryBytes: total("memory"),
    };
    const isWhole = parts.length > 0 && Object.values(sample).every((value) => Number.isFinite(value) && value >= 0);
    return isWhole && typeof name === "string" && typeof namespace === "string" ? [{ namespace, name, sample }] : [];
  });
}

function usageOf(part: unknown, resource: string): number {
  const text = isRecord(part) && isRecord(part.usage) ? part.usage[resource] : undefined;
  return (typeof text === "string" ? parseQuantity(text) : undefined) ?? NaN;
}
