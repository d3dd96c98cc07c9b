import { SAMPLE_LIFE_MS, type Sample } from "./sample.ts";

/** What a kubelet says of a pod, or with no namespace and no name, of its node. */
export interface Reading {
  namespace: string;
  name: string;
  atMs: number;
  cpuSeconds: number;
  memoryBytes: number;
}

const LINE =
  /^(pod|node)_(cpu_usage_seconds_total|memory_working_set_bytes)(?:\{([^}\n]{0,1024})\})? (\S+) (\d+)\r?$/gm;
const NAMESPACE_LABEL = /(?:^|,)namespace="([^"]*)"/;
const POD_LABEL = /(?:^|,)pod="([^"]*)"/;

/** Reads the Prometheus text of `/metrics/resource`. Names of pods and namespaces never need its escapes. */
export function readKubeletText(text: string): Reading[] {
  const readings = new Map<string, Reading>();
  for (const [, level, metric, labels = "", value, timestamp] of text.matchAll(LINE)) {
    const namespace = level === "pod" ? NAMESPACE_LABEL.exec(labels)?.[1] : "";
    const name = level === "pod" ? POD_LABEL.exec(labels)?.[1] : "";
    if (namespace === undefined || name === undefined || (level === "pod" && name === "")) continue;
    const key = `${namespace}/${name}`;
    const reading = readings.get(key) ?? { namespace, name, atMs: NaN, cpuSeconds: NaN, memoryBytes: NaN };
    readings.set(key, reading);
    if (metric === "memory_working_set_bytes") reading.memoryBytes = Number(value);
    else [reading.cpuSeconds, reading.atMs] = [Number(value), Number(timestamp)];
  }
  // A pod is first measured before anything runs in it, and then has no memory at all.
  return [...readings.values()].filter(
    ({ atMs, cpuSeconds, memoryBytes }) =>
      memoryBytes > 0 && [atMs, cpuSeconds, memoryBytes].every((value) => Number.isFinite(value) && value >= 0),
  );
}

/** Turns CPU counters into rates, by remembering the last of each. */
export class CpuCounters {
  readonly #last = new Map<string, { atMs: number; cpuSeconds: number; heardMs: number }>();

  /** Undefined when the kubelet has not measured again since its last reading. */
  sample(uid: string, { atMs, cpuSeconds, memoryBytes }: Reading, nowMs: number): Sample | undefined {
    const last = this.#last.get(uid);
    if (last && atMs <= last.atMs) return undefined;
    this.#last.set(uid, { atMs, cpuSeconds, heardMs: nowMs });
    const hasRate = last && cpuSeconds >= last.cpuSeconds;
    const cpuMillicores = hasRate ? ((cpuSeconds - last.cpuSeconds) * 1e6) / (atMs - last.atMs) : undefined;
    return { atMs, cpuMillicores, memoryBytes };
  }

  sweep(nowMs: number): void {
    for (const [uid, { heardMs }] of this.#last) if (nowMs - heardMs > SAMPLE_LIFE_MS) this.#last.delete(uid);
  }
}
