import type { ListPage } from "../../contract/list.ts";
import type { ListDelta } from "../../contract/live.ts";

/** Rows that did not change keep their identity, so React does not draw them again. */
export function applyListDelta(last: ListPage | undefined, delta: ListDelta): ListPage {
  return {
    ...delta,
    columns: delta.columns ?? last?.columns ?? [],
    rows: delta.rows.flatMap((row) => (typeof row === "number" ? (last?.rows[row] ?? []) : row)),
  };
}
