import ipaddr from "ipaddr.js";
import type { Cell, Column } from "./cell.ts";
import { parseDuration } from "./duration.ts";
import { compareNatural } from "./natural-order.ts";
import { parseQuantity } from "./quantity.ts";

/** Numbers sort before text. */
export type SortKey = number | string;

const BLANK = /^(<\w+>)?$/;
const RATIO = /^(\d+)\/(\d+)$/;
const COUNT_OR_PERCENTAGE = /^(\d+(?:\.\d+)?)(?:%$| \()/;
const IPV6 = /^([0-9a-f]*:[0-9a-f]*:[0-9a-f:]*)(?:[/,].*)?$/;
/** In these columns `5m` is five minutes; anywhere else it is five thousandths. */
const DURATION_COLUMN = /duration|interval|timeout|period|ttl|\bage\b/i;
/** Later than any instant. A key counted back from it never changes, so a sorted list stays sorted as time passes. */
const END_OF_TIME_MS = 2 ** 48;

/** Gives the value that a column's cell sorts by. IPv4 addresses and RFC 3339 times need no more than natural order. */
export function sortKeyReader(column: Column): (cell: Cell) => SortKey {
  const parsers = DURATION_COLUMN.test(column.name) ? [parseDuration, parseQuantity] : [parseQuantity, parseDuration];
  const textKey = (text: string): SortKey => {
    if (BLANK.test(text)) return -Infinity;
    for (const parse of parsers) {
      const value = parse(text);
      if (value !== undefined) return value;
    }
    return ratioKey(text) ?? leadingNumber(text) ?? ipv6Key(text) ?? text;
  };
  return (cell) => {
    if (typeof cell === "string") return textKey(cell);
    return leadingNumber(cell.prefix ?? "") ?? END_OF_TIME_MS - cell.sinceMs;
  };
}

export function compareSortKeys(a: SortKey, b: SortKey): number {
  if (typeof a === "string") return typeof b === "string" ? compareNatural(a, b) : 1;
  return typeof b === "string" || a < b ? -1 : Number(a > b);
}

/** The share that is ready; among equal shares, the smaller whole first. `0/0` lacks nothing. */
function ratioKey(text: string): number | undefined {
  const [, part, whole] = RATIO.exec(text)?.map(Number) ?? [];
  if (part === undefined || whole === undefined) return undefined;
  return (whole === 0 ? 1 : part / whole) + whole * 1e-12;
}

function leadingNumber(text: string): number | undefined {
  const digits = COUNT_OR_PERCENTAGE.exec(text)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

function ipv6Key(text: string): string | undefined {
  const address = IPV6.exec(text)?.[1];
  return address && ipaddr.IPv6.isValid(address) ? `v6:${ipaddr.IPv6.parse(address).parts.join(".")}` : undefined;
}
