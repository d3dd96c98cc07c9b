import fc from "fast-check";

const FRAGMENTS = [
  ..."y n yes No on OFF true null ~ << = 0 1 7 9 0x 0X 0o 0b e E _ . .inf .nan 12:30 2026-01-01 --- ... a é 😀".split(
    " ",
  ),
  ..."-+:#,[]{}&*!|>'\"%@`?\\".split(""),
  ..." | |  |\n|\n|\n\n|\t|\r|: | #|- ".split("|"),
  ...[0, 0x1b, 0x7f, 0x85, 0xa0, 0x2028, 0x2029, 0xfeff, 0xffff].map((code) => String.fromCharCode(code)),
];

/** Strings made of what YAML gives a meaning to. */
export const trickyText = fc.array(fc.constantFrom(...FRAGMENTS), { maxLength: 6 }).map((parts) => parts.join(""));

const scalar = fc.oneof(
  { arbitrary: trickyText, weight: 8 },
  fc.string({ unit: "grapheme" }),
  fc.constantFrom(null, true, false, "k".repeat(1100)),
  fc.maxSafeInteger(),
  fc.double({ noNaN: true, min: -1e15, max: 1e15 }).filter((value) => !Object.is(value, -0)),
  fc.bigInt({ min: 2n ** 53n, max: 2n ** 63n - 1n }),
);

export const { value: jsonValue } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    scalar,
    fc.array(tie("value"), { maxLength: 4 }),
    fc.dictionary(scalar.map(String), tie("value"), { maxKeys: 4, noNullPrototype: true }),
  ),
}));
