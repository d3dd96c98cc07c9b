import type { ListPage } from "../../contract/list.ts";
import type { ListDelta } from "../../contract/live.ts";

/** Turns each page sent under one subscription into what differs from the page before. */
export function listDeltaEncoder(): (page: ListPage) => ListDelta {
  let sentColumns = "";
  let sentRows = new Map<string, number>();
  return ({ columns, rows, ...rest }) => {
    const columnsText = JSON.stringify(columns);
    const rowTexts = rows.map((row) => JSON.stringify(row));
    const delta = {
      ...rest,
      columns: columnsText === sentColumns ? undefined : columns,
      rows: rows.map((row, index) => sentRows.get(rowTexts[index] ?? "") ?? row),
    };
    sentColumns = columnsText;
    sentRows = new Map(rowTexts.map((text, index) => [text, index]));
    return delta;
  };
}
