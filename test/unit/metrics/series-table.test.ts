import fc from "fast-check";
import { expect, test } from "vitest";
import { MAX_SERIES, SeriesTable } from "../../../src/console/metrics/series-table.ts";
import { HISTORY_MS, SAMPLE_LIFE_MS } from "../../../src/model/metrics/sample.ts";

const START_MS = 1_800_000_000_000;
const sample = (atMs: number, cpuMillicores?: number, memoryBytes = 4096) => ({ atMs, cpuMillicores, memoryBytes });

test("a history is in order, within 15 minutes, and ends with the newest sample", () => {
  const steps = fc.array(fc.integer({ min: -5, max: 70 }), { minLength: 1, maxLength: 300, size: "max" });
  const holds = (stepsS: number[]) => {
    const table = new SeriesTable();
    let [atMs, newest] = [START_MS, sample(0)];
    for (const [index, stepS] of stepsS.entries()) {
      const next = sample((atMs += stepS * 1000), index);
      table.add("a", next, atMs);
      if (atMs > newest.atMs) newest = next;
    }
    const history = table.history("a", newest.atMs);
    const times = history.map((point) => point.atMs);
    expect(times).toEqual([...new Set(times)].sort((a, b) => a - b));
    expect(newest.atMs - times[0]!).toBeLessThanOrEqual(HISTORY_MS);
    expect([history.at(-1), table.current("a", newest.atMs)]).toEqual([newest, newest]);
  };
  fc.assert(fc.property(steps, holds), { seed: 1, numRuns: 100 });
});

test("fine and coarse series both reach back 15 minutes, however often they are sampled", () => {
  const table = new SeriesTable();
  for (let index = 0; index < 6000; index++) table.add(`pod-${index}`, sample(START_MS), START_MS);
  const endMs = START_MS + 2 * HISTORY_MS;
  for (const uid of ["pod-0", "pod-5999"]) {
    for (let atMs = START_MS; atMs <= endMs; atMs += 2000) table.add(uid, sample(atMs, 1), atMs);
  }
  const [fine, coarse] = [table.history("pod-0", endMs), table.history("pod-5999", endMs)];
  expect([fine.length, fine[0]!.atMs]).toEqual([91, endMs - HISTORY_MS]);
  expect([coarse.length, coarse[0]!.atMs]).toEqual([16, endMs - HISTORY_MS]);
  expect(table.history("pod-1", START_MS)).toEqual([sample(START_MS)]);
});

test("a series ages by our clock, whatever the node's says", () => {
  const table = new SeriesTable();
  const skewed = sample(START_MS - 3600_000, 0.123);
  table.add("a", skewed, START_MS);
  expect(table.current("a", START_MS + SAMPLE_LIFE_MS)).toEqual(skewed);
  expect(table.current("a", START_MS + SAMPLE_LIFE_MS + 1)).toBeUndefined();
  expect(table.history("a", START_MS + HISTORY_MS)).toEqual([skewed]);
  expect(table.history("a", START_MS + HISTORY_MS + 1)).toEqual([]);
});

test("the table is capped at under 50 MB of arrays, and reuses the room of what is gone", () => {
  const table = new SeriesTable();
  const before = process.memoryUsage().arrayBuffers;
  for (let index = 0; index <= MAX_SERIES; index++) table.add(`old-${index}`, sample(START_MS, 1), START_MS);
  expect([table.size, table.current(`old-${MAX_SERIES}`, START_MS)]).toEqual([MAX_SERIES, undefined]);

  const laterMs = START_MS + SAMPLE_LIFE_MS + 1000;
  table.add("old-7", sample(laterMs, 7), laterMs);
  table.sweep(laterMs);
  for (let index = 0; index < 150_000; index++) table.add(`new-${index}`, sample(laterMs, 2), laterMs);
  expect(table.size).toBe(150_001);
  expect(table.history("new-0", laterMs)).toEqual([sample(laterMs, 2)]);
  expect(table.history("old-7", laterMs)).toEqual([sample(START_MS, 1), sample(laterMs, 7)]);
  expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(50e6);
});
