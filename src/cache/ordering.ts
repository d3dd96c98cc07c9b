import type { Column } from "../model/cell.ts";
import { badRequest } from "../model/errors.ts";
import { HEALTHS } from "../model/health/verdict.ts";
import { compareNatural } from "../model/natural-order.ts";
import { compareSortKeys, sortKeyReader, type SortKey } from "../model/sort-key.ts";
import type { Row } from "./row.ts";

export interface KeyedRow {
  key: SortKey;
  row: Row;
}

/** A total order of rows. The key is apart from the comparison so that a sort reads each row's cell once. */
export interface Ordering {
  id: string;
  keyed(row: Row): KeyedRow;
  compare(a: KeyedRow, b: KeyedRow): number;
}

/** `otherChoices` are what the caller could have sorted by itself, for the error on an unknown column. */
export function orderingOf(
  columns: readonly Column[],
  sort = "Namespace",
  order: "asc" | "desc" = "asc",
  otherChoices: string[] = [],
): Ordering {
  const keyOf = keyReader(columns, sort, otherChoices);
  const direction = order === "desc" ? -1 : 1;
  return {
    id: `${order} ${sort.toLowerCase()}`,
    keyed: (row) => ({ key: keyOf(row), row }),
    compare: (a, b) =>
      direction * compareSortKeys(a.key, b.key) ||
      compareNatural(a.row.name, b.row.name) ||
      compareNatural(a.row.namespace, b.row.namespace),
  };
}

function keyReader(columns: readonly Column[], sort: string, otherChoices: string[]): (row: Row) => SortKey {
  const wanted = sort.toLowerCase();
  const index = columns.findIndex(({ name }) => name.toLowerCase() === wanted);
  const column = columns[index];
  // A name such as `1e3` is no number.
  if (column?.format === "name" || wanted === "name") return (row) => row.name;
  if (column) {
    const readKey = sortKeyReader(column);
    return (row) => readKey(row.cells[index] ?? "");
  }
  if (wanted === "namespace") return (row) => row.namespace;
  if (wanted === "health") return (row) => HEALTHS.indexOf(row.health);
  const choices = [...columns.map(({ name }) => name), ...otherChoices, "Namespace", "Health"];
  throw badRequest(`There is no column ${JSON.stringify(sort)} to sort by. Choose from: ${choices.join(", ")}.`);
}
