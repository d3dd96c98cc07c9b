import { badRequest } from "./errors.ts";

export type Labels = Readonly<Record<string, string>>;

export type Requirement =
  | { key: string; operator: "In" | "NotIn"; values: string[] }
  | { key: string; operator: "Exists" | "DoesNotExist" }
  | { key: string; operator: "Gt" | "Lt"; bound: number };

const NAME = "[A-Za-z0-9](?:[\\w.-]{0,61}[A-Za-z0-9])?";
const KEY = new RegExp(`^(?:[a-z0-9](?:[a-z0-9.-]{0,251}[a-z0-9])?/)?${NAME}$`);
const VALUE = new RegExp(`^(?:${NAME})?$`);
const TERM = /^([^\s=!<>(),]+)\s*(?:(==|=|!=|>|<)\s*(\S*)|\s(in|notin)\s*\(([^()]*)\))?$/;
const COMMA_OUTSIDE_PARENTHESES = /,(?![^(]*\))/;

/** Reads the syntax of `kubectl get -l`. Blank text selects everything. */
export function parseSelector(text: string): Requirement[] {
  return text.trim() === "" ? [] : text.split(COMMA_OUTSIDE_PARENTHESES).map((term) => parseTerm(term.trim()));
}

function parseTerm(term: string): Requirement {
  const refuse = (why: string) => badRequest(`The label selector's ${JSON.stringify(term)} ${why}.`);
  const negated = term.startsWith("!");
  const [, key, sign, value = "", word, list = ""] = TERM.exec(negated ? term.slice(1).trim() : term) ?? [];
  if (key === undefined || (negated && (sign || word))) {
    throw refuse("is not of the form key, !key, key=value, key!=value, key in (a,b) or key notin (a,b)");
  }
  if (!KEY.test(key)) throw refuse("has an invalid key");
  if (!sign && !word) return { key, operator: negated ? "DoesNotExist" : "Exists" };
  if (sign === ">" || sign === "<") {
    if (!/^\d+$/.test(value)) throw refuse("must compare with a whole number");
    return { key, operator: sign === ">" ? "Gt" : "Lt", bound: Number(value) };
  }
  const values = word ? list.split(",").map((item) => item.trim()) : [value];
  if (!values.every((item) => VALUE.test(item))) throw refuse("has an invalid value");
  return { key, operator: sign === "!=" || word === "notin" ? "NotIn" : "In", values };
}

export function matchesSelector(requirements: readonly Requirement[], labels: Labels): boolean {
  return requirements.every((requirement) => {
    const value = Object.hasOwn(labels, requirement.key) ? labels[requirement.key] : undefined;
    switch (requirement.operator) {
      case "Exists":
        return value !== undefined;
      case "DoesNotExist":
        return value === undefined;
      case "In":
        return value !== undefined && requirement.values.includes(value);
      case "NotIn":
        return value === undefined || !requirement.values.includes(value);
      case "Gt":
      case "Lt":
        if (value === undefined || !/^\d+$/.test(value)) return false;
        return requirement.operator === "Gt" ? Number(value) > requirement.bound : Number(value) < requirement.bound;
    }
  });
}

export interface LabelSelector {
  matchLabels?: Labels;
  matchExpressions?: { key: string; operator: string; values?: string[] }[];
}

/** A workload's selector in the syntax of `kubectl get -l`. */
export function selectorText({ matchLabels = {}, matchExpressions = [] }: LabelSelector = {}): string {
  const expressions = matchExpressions.map(({ key, operator, values = [] }) => {
    if (operator === "Exists" || operator === "DoesNotExist") return operator === "Exists" ? key : `!${key}`;
    return `${key} ${operator.toLowerCase()} (${values.join(",")})`;
  });
  return [...Object.entries(matchLabels).map(([key, value]) => `${key}=${value}`), ...expressions].join(",");
}

/** A field selector for one value, whatever characters it has. */
export function fieldEquals(field: string, value: string): string {
  return `${field}=${value.replaceAll(/[\\,=]/g, "\\$&")}`;
}

/** A Service's selector, unlike any other, selects nothing when it is empty. */
export function serviceSelects(selector: Labels, labels: Labels): boolean {
  const pairs = Object.entries(selector);
  return pairs.length > 0 && pairs.every(([key, value]) => labels[key] === value);
}

export const isLabelKey = (text: string): boolean => KEY.test(text);
export const isLabelValue = (text: string): boolean => VALUE.test(text);
