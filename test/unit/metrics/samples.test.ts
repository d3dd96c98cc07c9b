import fc from "fast-check";
import { expect, test } from "vitest";
import { amountText } from "../../../src/model/metrics/amount-text.ts";
import { readApiSamples } from "../../../src/model/metrics/api-samples.ts";
import { sumHistories, trendOf } from "../../../src/model/metrics/history.ts";
import { CpuCounters, readKubeletText } from "../../../src/model/metrics/kubelet-readings.ts";
import { parseQuantity } from "../../../src/model/quantity.ts";

const SEEDED = { seed: 1, numRuns: 200 };

test.each([
  ["cpu", 0, "0m"],
  ["cpu", 0.004, "1m"],
  ["cpu", 0.1 + 0.2 + 99.7, "100m"],
  ["cpu", 2500, "2500m"],
  ["memory", 512, "512"],
  ["memory", 500_000, "488Ki"],
  ["memory", 2 ** 20 - 1, "1Mi"],
  ["memory", 1288490188.8, "1.2Gi"],
] as const)("F16: %s of %d reads %s", (measure, amount, text) => {
  expect(amountText(measure, amount)).toBe(text);
});

test("memory's text is a quantity within 5% of the amount", () => {
  const holds = (bytes: number) => Math.abs(parseQuantity(amountText("memory", bytes))! / bytes - 1) <= 0.05;
  fc.assert(fc.property(fc.integer({ min: 1, max: 2 ** 50 }), holds), SEEDED);
});

test("a kubelet's text gives its node and its pods, and nothing for half a reading or an empty pod", () => {
  const text = [
    "# TYPE pod_cpu_usage_seconds_total counter",
    'container_cpu_usage_seconds_total{container="c",namespace="a",pod="web"} 9 1000',
    "node_cpu_usage_seconds_total 2755.5 2000",
    "node_memory_working_set_bytes 2.473381888e+09 2000",
    'pod_cpu_usage_seconds_total{namespace="a",pod="web"} 0.25 3000',
    'pod_cpu_usage_seconds_total{namespace="a",pod="half"} 1 3000',
    'pod_cpu_usage_seconds_total{namespace="a",pod="odd"} NaN 3000',
    'pod_memory_working_set_bytes{namespace="a",pod="odd"} 1 3000',
    'pod_cpu_usage_seconds_total{namespace="a",pod="empty"} 0 3000',
    'pod_memory_working_set_bytes{namespace="a",pod="empty"} 0 3000',
    'pod_memory_working_set_bytes{pod="web",namespace="a"} 4096 3000',
  ].join("\n");
  expect(readKubeletText(text)).toEqual([
    { namespace: "", name: "", atMs: 2000, cpuSeconds: 2755.5, memoryBytes: 2473381888 },
    { namespace: "a", name: "web", atMs: 3000, cpuSeconds: 0.25, memoryBytes: 4096 },
  ]);
});

test("a rate is the increase over the kubelet's own interval, with none at first or after a reset", () => {
  const counters = new CpuCounters();
  const rateAt = (atMs: number, cpuSeconds: number) => {
    const sample = counters.sample("uid", { namespace: "a", name: "b", atMs, cpuSeconds, memoryBytes: 1 }, 0);
    return sample ? sample.cpuMillicores : "repeated";
  };
  expect([rateAt(0, 5), rateAt(0, 5), rateAt(12_500, 10), rateAt(20_000, 1), rateAt(30_000, 1)]).toEqual([
    undefined,
    "repeated",
    400,
    undefined,
    0,
  ]);
});

const item = { metadata: { name: "a" }, timestamp: "2026-01-01T00:00:00Z" };
const usage = { cpu: "1m", memory: "1" };

test.each([
  { ...item, containers: [] },
  { ...item, containers: [{ usage }, { usage: { cpu: "1m" } }] },
  { ...item, usage: { ...usage, cpu: "-1" } },
  { ...item, usage, timestamp: null },
])("%j is no sample, rather than a zero", (broken) => {
  expect(readApiSamples({ items: [broken, { ...item, usage }] })).toHaveLength(1);
});

test("no answer of a source makes its reader throw", () => {
  const junk = fc.jsonValue();
  const items = fc.array(fc.oneof(junk, fc.record({ metadata: junk, containers: junk, usage: junk })));
  const holds = (list: unknown[], text: string) => {
    expect([readApiSamples({ items: list }), readKubeletText(text)]).toEqual([[], []]);
  };
  fc.assert(fc.property(items, fc.string(), holds), SEEDED);
});

const term = (points: [atS: number, value: number][], { createdS = 0, isCurrent = true } = {}) => ({
  createdMs: createdS * 1000,
  isCurrent,
  samples: points.map(([atS, value]) => ({ atMs: atS * 1000, cpuMillicores: value, memoryBytes: 0 })),
});
const steady = term([0, 15, 30, 45, 60].map((atS) => [atS, 10]));

test.each([
  ["pods that were first measured apart do not ramp up", term([[20, 1]]), [11, 11, 11, 11, 11]],
  ["a new pod counts from its creation", term([[50, 1]], { createdS: 40 }), [10, 10, 10, 11, 11]],
  ["a finished pod stops counting", term([[15, 1]], { isCurrent: false }), [11, 11, 10, 10, 10]],
])("in a sum, %s", (_title, other, values) => {
  expect(sumHistories([steady, other], "cpu").map(({ value }) => value)).toEqual(values);
});

test("a sum has a gap, and no zero, where nothing was sampled", () => {
  const paused = term([0, 600].map((atS) => [atS, 1]));
  const sum = sumHistories([paused, paused], "cpu");
  expect(new Set(sum.map(({ value }) => value))).toEqual(new Set([2]));
  expect(sum.slice(-2).map(({ atMs }) => atMs)).toEqual([180_000, 600_000]);
});

test("a trend is short, keeps a spike, and stays low for an idle pod", () => {
  const trend = trendOf(
    Array.from({ length: 90 }, (_, atMs) => ({ atMs, value: atMs === 46 ? 200 : 20 })),
    "cpu",
  );
  expect(trend).toEqual([...Array(8).fill(10), 100, ...Array(7).fill(10)]);
  expect(trendOf([{ atMs: 0, value: 0.5 }], "cpu")).toEqual([5]);
});
