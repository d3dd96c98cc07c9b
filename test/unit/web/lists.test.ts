import { expect, test } from "vitest";
import { applyListDelta } from "../../../src/web/api/list-delta.ts";
import { fitWidths, tableColumns } from "../../../src/web/list/columns.ts";
import { windowAround } from "../../../src/web/list/row-window.ts";

const column = (name: string, priority = 0) => ({
  name,
  priority,
  type: "string",
  format: name === "Name" ? "name" : "",
  description: "",
});
const served = [column("Name"), column("Age"), column("Node", 1)];
const row = (name: string, sinceMs = 0) => ({
  name,
  namespace: "a",
  health: "ok",
  reason: "",
  cells: [name, { sinceMs }],
});

test("a delta reuses the columns and the very rows of the last page", () => {
  const last = { columns: served, rows: [row("a"), row("b")] };
  const page = applyListDelta(last, { rows: [1, row("c")] });
  expect(page.rows.map(({ name }) => name)).toEqual(["b", "c"]);
  expect(page.rows[0]).toBe(last.rows[1]);
  expect(page.columns).toBe(served);
});

test.each([
  [{ wide: false, namespace: false }, ["Name", "Health", "Age"]],
  [{ wide: true, namespace: true }, ["Name", "Health", "Namespace", "Age", "Node"]],
])("the columns for %j are %j", (options, names) => {
  expect(tableColumns(served, options).map(({ name }) => name)).toEqual(names);
});

test("widths grow for a longer name, up to a limit, and neither shrink nor follow the clock", () => {
  const columns = tableColumns(served, { wide: false, namespace: false });
  const short = fitWidths({}, columns, [row("a")]);
  const long = fitWidths(short, columns, [row("a".repeat(253))]);
  expect(long["0 Name"]).toBeGreaterThan(short["0 Name"]);
  expect(long["0 Name"]).toBeLessThan(500);
  expect(fitWidths(long, columns, [row("a", Date.now())])).toBe(long);
});

test.each([
  [0, 25],
  [49, 50],
  [99, 70],
  [149_975, 25],
  [1234, 300],
])("the window covers %i and the next %i rows, within the server's limit", (first, count) => {
  const { offset, limit } = windowAround({ first, count });
  expect(offset).toBeLessThanOrEqual(Math.max(0, first - 50));
  expect(offset + limit).toBeGreaterThanOrEqual(first + count + 50);
  expect(limit).toBeLessThanOrEqual(500);
});
