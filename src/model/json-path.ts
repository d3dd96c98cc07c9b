import { isRecord } from "./json.ts";

const STEP =
  /\.((?:\\.|[^.[\\])+)|\['([^']*)'\]|\[(-?\d+|\*)\]|\[\?\(@([^=!]+?)\s*(==|!=)\s*["']?([^"')]*)["']?\s*\)\]/y;

/**
 * The first value at a printer column's path, such as `.status.conditions[?(@.type=="Ready")].lastTransitionTime`.
 * This covers the JSONPath that CRDs use in practice, and finds nothing for the rest.
 */
export function valueAtPath(root: unknown, path: string): unknown {
  let values = [root];
  for (let position = 0; position < path.length;) {
    STEP.lastIndex = position;
    const step = STEP.exec(path);
    if (!step) return undefined;
    position += step[0].length;
    values = values.flatMap((value) => follow(value, step)).filter((value) => value !== undefined);
  }
  return values[0];
}

function follow(
  value: unknown,
  [, dotted, quoted, index, filterPath = "", operator, expected]: RegExpExecArray,
): unknown[] {
  const field = dotted?.replaceAll(/\\(.)/g, "$1") ?? quoted;
  if (field !== undefined) return isRecord(value) && Object.hasOwn(value, field) ? [value[field]] : [];
  if (!Array.isArray(value)) return [];
  const items: unknown[] = value;
  if (index !== undefined) return index === "*" ? items : [items.at(Number(index))];
  return items.filter((item) => (String(valueAtPath(item, filterPath)) === expected) === (operator === "=="));
}
