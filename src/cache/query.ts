import type { Health } from "../model/health/verdict.ts";
import { isSameSubject } from "../model/kinds/event.ts";
import type { Subject } from "../model/kinds/profile.ts";
import type { Scope } from "../model/scope.ts";
import { matchesSelector, parseSelector } from "../model/selector.ts";
import { literalPattern } from "../model/text-patterns.ts";
import { orderingOf } from "./ordering.ts";
import type { Row } from "./row.ts";
import type { RowStore } from "./row-store.ts";

export interface RowQuery {
  search?: string;
  labelSelector?: string;
  health?: Health;
  subject?: Subject;
  where?: (row: Row) => boolean;
  sort?: string;
  order?: "asc" | "desc";
  /** By name, columns to sort by that are no part of a row. */
  extraKeys?: Record<string, ExtraKey>;
  offset?: number;
  limit: number;
}

export interface RowPage {
  rows: Row[];
  total: number;
}

/** An amount that is never negative, or undefined where there is none. */
type ExtraKey = (row: Row) => number | undefined;

type RowTest = (row: Row) => boolean;

/** The scope is the first filter, and comes before the count: a total can leak as well as a row. */
export function queryRows(store: RowStore, scope: Scope, query: RowQuery): RowPage {
  const tests = testsOf(scope, query);
  const { sort, order, extraKeys = {} } = query;
  const extraKey = Object.entries(extraKeys).find(([name]) => name.toLowerCase() === sort?.toLowerCase())?.[1];
  const sorted = store.sorted(
    extraKey ? orderingOf([], "Name") : orderingOf(store.columns, sort || undefined, order, Object.keys(extraKeys)),
  );
  const matching = tests.length === 0 ? sorted : sorted.filter((row) => tests.every((test) => test(row)));
  const offset = query.offset ?? 0;
  const ordered = extraKey ? firstByAmount(matching, extraKey, order, offset + query.limit) : matching;
  return { rows: ordered.slice(offset, offset + query.limit), total: matching.length };
}

/**
 * At least the first `count` rows. These keys change while the rows do not, so no order can be kept; but sorting bare
 * numbers is quick, and tells which rows are worth sorting. Equal ones stay as they were, by name.
 */
function firstByAmount(rows: readonly Row[], keyOf: ExtraKey, order: RowQuery["order"], count: number): Row[] {
  const direction = order === "desc" ? -1 : 1;
  const keys = rows.map((row) => direction * (keyOf(row) ?? -1));
  const lastKey = new Float64Array(keys).sort()[count - 1] ?? Infinity;
  const first: { row: Row; key: number }[] = [];
  rows.forEach((row, index) => {
    const key = keys[index] as number;
    if (key <= lastKey) first.push({ row, key });
  });
  return first.sort((a, b) => a.key - b.key).map(({ row }) => row);
}

function testsOf(
  { namespaces }: Scope,
  { search = "", labelSelector = "", health, subject, where }: RowQuery,
): RowTest[] {
  const tests: RowTest[] = [];
  if (namespaces !== "all") tests.push((row) => namespaces.has(row.namespace));
  if (where) tests.push(where);
  if (health) tests.push((row) => row.health === health);
  if (subject) tests.push((row) => row.subject !== undefined && isSameSubject(row.subject, subject));
  const requirements = parseSelector(labelSelector);
  if (requirements.length > 0) tests.push((row) => matchesSelector(requirements, row.labels));
  return [...tests, ...search.split(/\s+/).filter(Boolean).map(mentions)];
}

/** Ages are left out: a row must not come and go as they tick. */
function mentions(word: string): RowTest {
  // A pattern ignores case without making a lower-case copy of every cell.
  const pattern = literalPattern(word, "i");
  return (row) =>
    pattern.test(row.name) ||
    pattern.test(row.namespace) ||
    pattern.test(row.reason) ||
    row.cells.some((cell) => typeof cell === "string" && cell !== row.name && pattern.test(cell));
}
