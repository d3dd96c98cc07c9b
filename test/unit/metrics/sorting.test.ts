import fc from "fast-check";
import { expect, test } from "vitest";
import { queryRows } from "../../../src/cache/query.ts";
import { RowStore } from "../../../src/cache/row-store.ts";

const everywhere = { resource: "pods", clusterWide: true, namespaces: "all", deniedNamespaces: [] } as const;
const SEEDED = { seed: 1, numRuns: 200 };

test("any window of a list sorted by usage is that of a whole sort: missing values lowest, ties by name", () => {
  const amounts = fc.array(fc.option(fc.nat(4), { nil: undefined }), { maxLength: 30, size: "max" });
  const holds = (cpus, order, offset: number, limit: number) => {
    const rows = cpus.map((cpu, index) => ({ name: `pod-${index}`, namespace: "a", cpu }));
    const store = new RowStore();
    for (const row of rows.toReversed()) store.put(row);
    const whole = rows.toSorted((a, b) => (order === "desc" ? -1 : 1) * ((a.cpu ?? -9) - (b.cpu ?? -9)));
    const query = { sort: "cpu", order, offset, limit, extraKeys: { CPU: (row) => row.cpu } };
    expect(queryRows(store, everywhere, query)).toEqual({
      rows: whole.slice(offset, offset + limit),
      total: rows.length,
    });
  };
  fc.assert(fc.property(amounts, fc.constantFrom("asc", "desc"), fc.nat(20), fc.nat(20), holds), SEEDED);
});

test("the index by controller follows every change", () => {
  const change = fc.tuple(fc.constantFrom("a", "b", "c"), fc.constantFrom("x", "y", "", "remove", "read"));
  const holds = (changes: [string, string][]) => {
    const store = new RowStore();
    for (const [name, controllerUid] of changes) {
      if (controllerUid === "read") store.controlledBy("x");
      else if (controllerUid === "remove") store.remove("ns", name);
      else store.put({ name, namespace: "ns", controllerUid });
    }
    const scanned = store.rows("all").filter(({ controllerUid }) => controllerUid === "x");
    expect(new Set(store.controlledBy("x"))).toEqual(new Set(scanned));
    expect(store.controlledBy("")).toEqual([]);
  };
  fc.assert(fc.property(fc.array(change, { maxLength: 20 }), holds), SEEDED);
});
