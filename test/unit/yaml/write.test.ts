import fc from "fast-check";
import { expect, test } from "vitest";
import { readYaml } from "../../../src/model/yaml/read.ts";
import { stringifyYaml } from "../../../src/model/yaml/write.ts";
import { jsonValue } from "../../support/yaml-samples.ts";

test("lays an object out as kubectl does", () => {
  const labels = { app: "web" };
  const object = {
    spec: { containers: [{ name: "web", args: ["-v"], resources: {} }], selector: labels, volumes: [] },
    metadata: { labels, namespace: undefined },
    data: { item10: "one\ntwo\n", item2: "one\ntwo" },
  };
  expect(stringifyYaml(object)).toBe(`data:
  item2: |-
    one
    two
  item10: |
    one
    two
metadata:
  labels:
    app: web
spec:
  containers:
  - args:
    - -v
    name: web
    resources: {}
  selector:
    app: web
  volumes: []
`);
});

test.each([
  ...["yes", "n", "0755", "0X1f", "-0o17", "1_000", "1e3", "12:30", "2030-05-06", "<<", "~", ""].map((text) => [
    text,
    `"${text}"`,
  ]),
  ["100m", "100m"],
  ["a\u2028b\x7f", '"a\\u2028b\\u007f"'],
  ["a\r\nb", '"a\\r\\nb"'],
  [9223372036854775807n, "9223372036854775807"],
  ["word ".repeat(50).trim(), "word ".repeat(50).trim()],
])("writes %o", (value, text) => {
  expect(stringifyYaml({ key: value })).toBe(`key: ${text}\n`);
});

test("whatever it writes reads back the same", () => {
  const roundTrip = (value: unknown) => {
    const { documents, warnings } = readYaml(stringifyYaml({ value }));
    expect([documents.map((document) => document.value), warnings]).toEqual([[{ value }], []]);
  };
  fc.assert(fc.property(jsonValue, roundTrip), { seed: 1, numRuns: 1000 });
});
