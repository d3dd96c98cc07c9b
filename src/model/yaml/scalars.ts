// What unquoted text means to kubectl. That is neither YAML 1.1 nor 1.2: `yes` is true and `0755` is octal, but `12:30`
// and dates are strings, and numbers are spelled as in Go.

export type ScalarValue = string | number | bigint | boolean | null;

function spellings(value: ScalarValue, words: string): [string, ScalarValue][] {
  return words.split(" ").map((word) => [word, value]);
}

const WORDS = new Map<string, ScalarValue>([
  ["", null],
  ...spellings(null, "~ null Null NULL"),
  ...spellings(true, "y Y yes Yes YES on On ON true True TRUE"),
  ...spellings(false, "n N no No NO off Off OFF false False FALSE"),
  ...spellings(Infinity, ".inf .Inf .INF +.inf +.Inf +.INF"),
  ...spellings(-Infinity, "-.inf -.Inf -.INF"),
  ...spellings(NaN, ".nan .NaN .NAN"),
]);

const INTEGER = /^([-+]?)(0x[\da-f]+|0o?[0-7]+|0b[01]+|0|[1-9]\d*)$/i;
const BINARY_WITH_INNER_SIGN = /^0b([-+])(?=[01]+$)/;
const FLOAT = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;
const FRACTION = /^\.\d+(_\d+)*(e[-+]?\d+(_\d+)*)?$/i;
/** Longer than any 64-bit integer, and short enough that BigInt stays quick. */
const LONGEST_INTEGER = 256;

export function resolvePlain(text: string): ScalarValue {
  const word = WORDS.get(text);
  if (word !== undefined) return word;
  if (!/^[-+\d]/.test(text) && !FRACTION.test(text)) return text;
  const digits = text.replaceAll("_", "");
  return parseInteger(digits) ?? parseFinite(digits) ?? text;
}

function parseInteger(text: string): number | bigint | undefined {
  if (text.length > LONGEST_INTEGER) return undefined;
  const [, sign, digits] = INTEGER.exec(text.replace(BINARY_WITH_INNER_SIGN, "$10b")) ?? [];
  if (digits === undefined) return undefined;
  const value = BigInt(digits.replace(/^0(?=\d)/, "0o")) * (sign === "-" ? -1n : 1n);
  if (Number.isSafeInteger(Number(value))) return Number(value);
  if (BigInt.asIntN(64, value) === value) return value;
  // kubectl reads an unsigned 64-bit integer too, but can only send it as a float.
  return sign === "" && BigInt.asUintN(64, value) === value ? Number(value) : undefined;
}

function parseFinite(text: string): number | undefined {
  return FLOAT.test(text) && Number.isFinite(Number(text)) ? Number(text) : undefined;
}
