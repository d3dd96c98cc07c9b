import type { Row } from "../../cache/row.ts";
import type { ScopedRows } from "../../cache/scoped-rows.ts";
import type { ListPage, ListQuery, ListRow, PrintedListPage } from "../../contract/list.ts";
import { cellText } from "../../model/cell.ts";
import { compareNatural } from "../../model/natural-order.ts";
import type { Inquiry } from "../inquiry.ts";

export async function listResources(inquiry: Inquiry, query: ListQuery, wait?: "first" | "whole"): Promise<ListPage> {
  const cached = await inquiry.rows(query.resource, query.namespaces, wait);
  const { rows, total } = cached.query(query);
  return {
    columns: [...cached.columns],
    rows: rows.map(toListRow),
    offset: query.offset ?? 0,
    total,
    synced: isSynced(cached),
    ...cached.status,
    visibleNamespaces: visibleNamespaces(cached),
    deniedNamespaces: [...cached.scope.deniedNamespaces],
  };
}

export function printPage(page: ListPage, nowMs: number): PrintedListPage {
  return { ...page, rows: page.rows.map((row) => ({ ...row, cells: row.cells.map((cell) => cellText(cell, nowMs)) })) };
}

export function toListRow({ name, namespace, uid, cells, health, reason, message, subject }: Row): ListRow {
  return { name, namespace, uid, cells: [...cells], health, reason, message, subject };
}

export function isSynced({ status }: ScopedRows): boolean {
  return status.freshness === "live" || status.freshness === "polling";
}

/** Undefined for a user who may list across the cluster. */
export function visibleNamespaces({ scope }: ScopedRows): string[] | undefined {
  return scope.clusterWide || scope.namespaces === "all" ? undefined : [...scope.namespaces].sort(compareNatural);
}
