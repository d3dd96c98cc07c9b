import type { ListPage } from "../../contract/list.ts";
import type { ListDelta } from "../../contract/live.ts";
import { stringifyJson } from "../../model/json.ts";

/** Turns each page sent under one subscription into what differs from the page before. */
export function listDeltaEncoder(): (page: ListPage) => ListDelta {
  let sentColumns = "";
  let sentRows = new Map<string, number>();
  return ({ columns, rows, ...rest }) => {
    const columnsText = stringifyJson(columns);
    const rowTexts = rows.map((row) => stringifyJson(row));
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
