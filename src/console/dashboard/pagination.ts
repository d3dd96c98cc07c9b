import type { Row } from "../../cache/row.ts";
import type { Pagination } from "../../contract/dashboard/common.ts";

export interface ListRequest extends Pagination {
  /** All that the user may see, when empty. */
  namespaces: string[];
}

export interface Page {
  rows: Row[];
  listMeta: { totalItems: number };
}

const compareText = (a: string, b: string) => (a < b ? -1 : Number(a > b));

/** By namespace, then name, character by character as the API server does: not the console's natural order. */
export function inNameOrder(rows: Row[]): Row[] {
  return rows.toSorted((a, b) => compareText(a.namespace, b.namespace) || compareText(a.name, b.name));
}

export function paginate(rows: Row[], { itemsPerPage, page }: Pagination = {}): Page {
  const [size, number] = [itemsPerPage, page].map((value) =>
    typeof value === "string" && /^\+?\d+$/.test(value) ? Number(value) : 0,
  );
  return {
    rows: size && number ? rows.slice((number - 1) * size, number * size) : rows,
    listMeta: { totalItems: rows.length },
  };
}
