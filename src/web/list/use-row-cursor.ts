import { useWindowEvent } from "@mantine/hooks";
import { useState, type RefObject } from "react";
import type { ListPage, ListRow } from "../../contract/list.ts";
import { ROW_HEIGHT } from "./row-window.ts";

export const OWNS_ITS_KEYS =
  "select, textarea, [role=dialog], [role=menu], input:not([data-leads-to-rows], [data-selects-rows])";

interface RowCursorOptions {
  page: ListPage;
  scroller: RefObject<HTMLElement | null>;
  rowsInView: number;
  startIndex: number | undefined;
  /** A new query puts the cursor away. */
  query: string;
  /** By their keys. */
  rowActions: Record<string, (row: ListRow, index: number) => void>;
  /** The cursor has moved with Shift held. */
  onSweep?: (from: number, to: number) => void;
}

/** The index of the row that the keyboard is on. It stays with its object when rows come and go above it. */
export function useRowCursor({ page, scroller, rowsInView, startIndex, query, rowActions, onSweep }: RowCursorOptions) {
  const [cursor, setCursor] = useState<{ query: string; index: number; row: ListRow | undefined } | undefined>(
    startIndex === undefined ? undefined : { query, index: startIndex, row: undefined },
  );
  const rowAt = (index: number) => page.rows[index - page.offset];
  const found = page.rows.findIndex((row) => row.name === cursor?.row?.name && row.namespace === cursor.row.namespace);
  const index =
    cursor?.query !== query ? undefined : found >= 0 ? page.offset + found : Math.min(cursor.index, page.total - 1);

  function moveTo(target: number, sweeping = false) {
    const element = scroller.current;
    if (!element || page.total === 0) return;
    const next = Math.max(0, Math.min(target, page.total - 1));
    setCursor({ query, index: next, row: rowAt(next) });
    if (sweeping) onSweep?.(index ?? next, next);
    // The heading covers the first row's worth of the view.
    const lowest = (next + 2) * ROW_HEIGHT - element.clientHeight;
    element.scrollTo({ top: Math.min(next * ROW_HEIGHT, Math.max(element.scrollTop, lowest)) });
    element.querySelector("table")?.focus({ preventScroll: true });
  }

  useWindowEvent("keydown", (event) => {
    const target = event.target as Element;
    if (event.ctrlKey || event.metaKey || event.altKey || target.closest(OWNS_ITS_KEYS)) return;
    const typing = target.matches("[data-leads-to-rows]");
    if (typing && event.key === "Enter") return moveTo(0);
    const pressesControl = (event.key === "Enter" || event.key === " ") && target.closest("a, button, summary, input");
    const action = typing || pressesControl ? undefined : rowActions[event.key];
    const row = index === undefined ? undefined : rowAt(index);
    if (action && row && index !== undefined) {
      event.preventDefault();
      return action(row, index);
    }
    const top = Math.ceil((scroller.current?.scrollTop ?? 0) / ROW_HEIGHT);
    const by = (rows: number) => (index === undefined || typing ? top : index + rows);
    const moves: Record<string, number> = {
      ArrowDown: by(1),
      ArrowUp: by(-1),
      ...(!typing && {
        j: by(1),
        k: by(-1),
        PageDown: by(rowsInView),
        PageUp: by(-rowsInView),
        Home: 0,
        End: Infinity,
      }),
    };
    const move = moves[event.key];
    if (move === undefined) return;
    event.preventDefault();
    moveTo(move, event.shiftKey && !typing);
  });

  return { index, moveTo };
}
