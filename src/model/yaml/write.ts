import { stringify, type Pair, type Scalar, type ScalarTag } from "yaml";
import { stringifyString, stringTag } from "yaml/util";
import { resolvePlain } from "./scalars.ts";

/** What kubectl refuses, takes for a line break or skips, unless it is escaped. */
const NEEDS_ESCAPE = /[^\t\n\x20-\x7e\xa0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd\u{10000}-\u{10ffff}]/gu;
/** Parsers disagree on a block that starts with blanks or ends in a line of them. */
const UNSAFE_AS_BLOCK = /^\s|\n[ \t]+\n*$/;

const kubectlString: ScalarTag = {
  ...stringTag,
  stringify(item, context, ...callbacks) {
    const text = String(item.value);
    // A frequent key in managedFields, which the package would take for a YAML 1.1 float.
    if (text === ".") return text;
    if (needsQuotes(text, context.implicitKey === true)) return quote(text);
    return stringifyString(item, { ...context, actualString: true }, ...callbacks);
  },
};

/** YAML laid out as by `kubectl get -o yaml`, which reads back to the same value here and in kubectl. */
export function stringifyYaml(value: unknown): string {
  return stringify(value ?? null, {
    customTags: (tags) => tags.map((tag) => (tag === stringTag ? kubectlString : tag)),
    // Other tools read the result too, so dates and `12:30` are quoted as well.
    compat: "yaml-1.1",
    aliasDuplicateObjects: false,
    blockQuote: "literal",
    doubleQuotedAsJSON: true,
    indentSeq: false,
    lineWidth: 0,
    sortMapEntries: byKey,
  });
}

function needsQuotes(text: string, isKey: boolean): boolean {
  if (text.search(NEEDS_ESCAPE) !== -1) return true;
  if (text.includes("\n")) return isKey || UNSAFE_AS_BLOCK.test(text);
  return text === "<<" || text.includes("\t") || /^(---|\.\.\.|%)/.test(text) || resolvePlain(text) !== text;
}

function quote(text: string): string {
  // Half of a surrogate pair has no spelling in YAML. The API server makes the same replacement in JSON.
  const json = JSON.stringify(text.replace(/\p{Surrogate}/gu, "\ufffd"));
  return json.replace(NEEDS_ESCAPE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function byKey(a: Pair, b: Pair): number {
  const [left, right] = [sortKey(a), sortKey(b)];
  return left < right ? -1 : left > right ? 1 : 0;
}

/** Pads numbers, so that `item2` comes before `item10`. */
function sortKey({ key }: Pair): string {
  return String((key as Scalar).value).replace(/\d+/g, (digits) => digits.padStart(20, "0"));
}
