import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { YamlError } from "../../../src/model/yaml/error.ts";
import { readYaml } from "../../../src/model/yaml/read.ts";
import { trickyText } from "../../support/yaml-samples.ts";

const valuesOf = (input: string | Uint8Array) => readYaml(input).documents.map(({ value }) => value);

test.each([
  ["yes", true],
  ["Off", false],
  ["'no'", "no"],
  ["0644", 420],
  ["08", 8],
  ["1_0", 10],
  ["22:22", "22:22"],
  ["2030-05-06", "2030-05-06"],
  ["9007199254740993", 9007199254740993n],
  ["!!str 12", "12"],
  ["", null],
  ["web-{{ .Name }}", "web-{{ .Name }}"],
  ["|\n  {{ .Name }}", "{{ .Name }}\n"],
])("reads `key: %s`", (text, value) => {
  expect(valuesOf(`key: ${text}\n`)).toEqual([{ key: value }]);
});

test("leaves out empty documents, and knows where the others start", () => {
  const { documents } = readYaml("---\n# nothing\n---\na: 1\n---\n\nb: 2\n---\n");
  expect(documents).toMatchObject([
    { value: { a: 1 }, line: 4 },
    { value: { b: 2 }, line: 7 },
  ]);
  expect(valuesOf("")).toEqual([]);
});

test("finds the line of a field, or of its nearest ancestor", () => {
  const [document] = readYaml("a: 1\nlist:\n- x: 1\n- x: 2\n  z: 3\n").documents;
  expect(document!.lineOf(["list", 1, "z"])).toBe(5);
  expect(document!.lineOf(["list", 1, "absent", 0])).toBe(4);
});

test("reads JSON indented with tabs, and old Mac line endings", () => {
  expect(valuesOf('{\n\t"a": {"b":[1,"\\/\\ud83d\\ude00"]}\n}')).toEqual([{ a: { b: [1, "/😀"] } }]);
  expect(valuesOf("a: 1\rb: 2\r")).toEqual([{ a: 1, b: 2 }]);
});

test("ignores indentation inside brackets and quotes, as kubectl does", () => {
  const yaml = 'a:\n  list: [\n  1, {b:\n2}\n  ]\n  text: "one\ntwo"\n  block: |\n    x\nc: 3\n';
  expect(valuesOf(yaml)).toEqual([{ a: { list: [1, { b: 2 }], text: "one two", block: "x\n" }, c: 3 }]);
});

test("keeps the last of a repeated key, and warns with its line", () => {
  expect(readYaml("a: 1\nb: 2\na: 3\n")).toMatchObject({
    documents: [{ value: { a: 3, b: 2 } }],
    warnings: [{ line: 3, message: expect.stringContaining('"a"') }],
  });
  expect(readYaml("a: &a {p: 1}\nb: {<<: *a, p: 2}\n").warnings).toEqual([]);
});

test("gives each alias a copy", () => {
  const [{ a, b }] = valuesOf("a: &list [1]\nb: *list\n");
  b.push(2);
  expect([a, b]).toEqual([[1], [1, 2]]);
});

test("treats __proto__ as a key like any other", () => {
  const [value] = valuesOf("__proto__: {admin: true}\n");
  expect([Object.keys(value), value.admin]).toEqual([["__proto__"], undefined]);
});

test.each([
  ["a:\n\tb: hunter2\n", /^Line 2: A tab/],
  ["a: 1\nb: {{ .hunter2 }}\n", /^Line 2: .*template/],
  ["a: 1\n{{- if .hunter2 }}\nb: 2\n{{- end }}\n", /^Line 2: .*template/],
  ["a: 1\n---\nb: hunter2: c\n", /^Line 3: A key appears inside a value/],
  ['a: "\\hunter2"\n', /^Line 1: A backslash/],
  ['a: "hunter2\nb: 1\nc: "x"\n', /^Line 1: Something is missing/],
  ["```yaml\na: hunter2\n```\n", /^Line 1: A Markdown code fence/],
  ["a:\u00a0hunter2\nb: 1\n", /^Line 1: A no-break space/],
  ["a: |hunter2\n", /^Line 1: /],
  ["a: &hunter2 1\n---\nb: *hunter2\n", /^Line 3: An alias refers to no anchor/],
  ["a: &x [*x]\n", /^Line 1: An alias refers to the value that contains it/],
  ["a:\n  <<: hunter2\n", /^Line 2: Only a map/],
  ["a: !!int hunter2\n", /^Line 1: .*!!int/],
  ["a: 1\nb: \x1b[0m\n", /^Line 2: .*U\+001B/],
  [Buffer.from("a: 1\nb: café\n", "latin1"), /^Line 2: .*not valid UTF-8/],
])("refuses %j with its line, and quotes none of it", (input, message) => {
  expect(() => readYaml(input)).toThrow(message);
  expect(() => readYaml(input)).not.toThrow(/hunter2/);
});

test("fails on any text with a YamlError or not at all", () => {
  const texts = fc.array(trickyText, { maxLength: 4 }).map((parts) => parts.join(""));
  const readsOrRefuses = (text: string) => {
    try {
      return Array.isArray(readYaml(text).documents);
    } catch (error) {
      return error instanceof YamlError && error.line !== undefined;
    }
  };
  fc.assert(fc.property(texts, readsOrRefuses), { seed: 1, numRuns: 2000 });
});

describe("limits", () => {
  const nested = (depth: number) => "[".repeat(depth) + "1" + "]".repeat(depth);
  const aliasLayers = Array.from({ length: 30 }, (_, n) => `l${n + 1}: &l${n + 1} [*l${n}, *l${n}, *l${n}]`).join("\n");

  test("admit 100 levels and 2,000 documents", () => {
    expect(JSON.stringify(valuesOf(nested(100))[0])).toBe(nested(100));
    expect(valuesOf("---\na: 1\n".repeat(2000))).toHaveLength(2000);
  });

  test.each([
    ["over 10 MB", new Uint8Array(10 * 1024 * 1024 + 1), /larger than 10 MB/],
    ["over 10 MB as UTF-8", "é".repeat(6_000_000), /larger than 10 MB/],
    ["101 levels", nested(101), /100 levels/],
    ["a million brackets", "[".repeat(1_000_000), /100 levels/],
    ["a million nested items", "- ".repeat(1_000_000), /100 levels/],
    ["levels added by an alias", `a: &a ${nested(99)}\nb: [*a]`, /^Line 2: .*100 levels/],
    ["a million documents", "---\na: 1\n".repeat(1_000_000), /^Line 4001: .*2,000 documents/],
    ["aliases of aliases", `l0: &l0 []\n${aliasLayers}`, /Aliases expand/],
    ["many aliases of a long string", `a: &a ${"x".repeat(100_000)}\nb: [${"*a,".repeat(200)}]`, /Aliases expand/],
  ])("refuse %s quickly", { timeout: 5000 }, (_name, input, message) => {
    expect(() => readYaml(input)).toThrow(message);
  });
});
