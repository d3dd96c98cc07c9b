import fc from "fast-check";
import { expect, test } from "vitest";
import { compareNatural } from "../../../src/model/natural-order.ts";
import { compareSortKeys, sortKeyReader } from "../../../src/model/sort-key.ts";

const restarts = (count: number, sinceMs: number) => ({ sinceMs, prefix: `${count} (`, suffix: " ago)" });

test.each([
  ["Memory", ["<none>", "500k", "1Gi", "1288490188800m", "2G"]],
  ["CPU", ["", "5m", "250m", "1", "1500m"]],
  ["Duration", ["45s", "3m20s", "5m", "2h", { sinceMs: 2000 }, { sinceMs: 1000 }]],
  ["Ready", ["0/1", "0/3", "1/10", "1/2", "2/3", "1/1", "10/10"]],
  ["Restarts", ["0", restarts(2, 1), "3", restarts(10, 5)]],
  ["Usage", ["9%", "10%", "100%"]],
  ["IP", ["<none>", "10.0.0.2", "10.0.0.10", "10.2.0.1", "192.168.0.1"]],
  ["IP", ["::1", "fd00::9", "fd00::a", "fd00::10", "fd00:1::"]],
  ["Created At", ["2025-12-31T23:59:59Z", "2026-01-02T00:00:00Z", "2026-01-10T00:00:00Z"]],
  ["Node", ["alpha", "Beta", "node", "node-2", "node-10", "node-10a"]],
])("%s sorts as %j", (name, ascending) => {
  const keyOf = sortKeyReader({ name, type: "string", priority: 0, format: "", description: "" });
  expect(ascending.toReversed().sort((a, b) => compareSortKeys(keyOf(a), keyOf(b)))).toEqual(ascending);
});

test("natural order is a total order, and numbers in it go by value", () => {
  const text = fc.string({ unit: fc.constantFrom(..."aAb-:0019".split("")), maxLength: 5 });
  fc.assert(
    fc.property(text, text, text, (a, b, c) => {
      expect(Math.sign(compareNatural(a, b)) + Math.sign(compareNatural(b, a))).toBe(0);
      expect(compareNatural(a, b) === 0).toBe(a === b);
      const [low, , high] = [a, b, c].sort(compareNatural);
      expect([a, b, c].every((other) => compareNatural(low!, other) <= 0 && compareNatural(other, high!) <= 0)).toBe(
        true,
      );
    }),
    { seed: 1, numRuns: 2000 },
  );
  fc.assert(
    fc.property(
      fc.nat(),
      fc.nat(),
      (a, b) => Math.sign(compareNatural(`pod-${a}-x`, `pod-${b}-x`)) === Math.sign(a - b),
    ),
    { seed: 1 },
  );
});
