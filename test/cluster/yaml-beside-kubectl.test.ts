import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson } from "../../src/model/json.ts";
import { readYaml } from "../../src/model/yaml/read.ts";
import { stringifyYaml } from "../../src/model/yaml/write.ts";
import { sharedCluster } from "../support/cluster.ts";
import { jsonValue } from "../support/yaml-samples.ts";

const HEAD = "apiVersion: example.com/v1\nkind: Sample\nmetadata:\n  name: a\n";

async function specInKubectl(yaml: string) {
  const args = ["patch", "--local", "--filename=-", "--type=merge", "--patch={}", "--output=json"];
  return parseJson(await sharedCluster().kubectl(args, { input: HEAD + yaml })).spec;
}

test("kubectl reads back what we write", async () => {
  const spec = fc.sample(jsonValue, { seed: 2, numRuns: 1500 });
  expect(await specInKubectl(stringifyYaml({ spec }))).toEqual(spec);
});

test("text that looks like a number means what it means to kubectl", async () => {
  const pieces = fc.constantFrom(..."0 0 1 7 9 0x 0o 0b 0B f e E _ . + -".split(" "));
  const spellings = fc.array(pieces, { minLength: 1, maxLength: 5 }).map((parts) => parts.join(""));
  const texts = [...new Set(fc.sample(spellings, { seed: 3, numRuns: 5000 }))].filter((text) => text !== "-");
  const yaml = `spec:\n${texts.map((text) => `  "${text}": ${text}\n`).join("")}`;
  const asFloats = (spec: object) =>
    Object.entries(spec).map(([key, value]) => [key, typeof value === "string" ? value : Number(value) + 0]);
  const ours = readYaml(yaml).documents[0]!.value.spec;
  expect(Object.fromEntries(asFloats(ours))).toEqual(Object.fromEntries(asFloats(await specInKubectl(yaml))));
});

test("a real object is written line for line as kubectl writes it", async () => {
  const args = ["get", "clusterrole", "view", "--show-managed-fields", "--output=yaml"];
  const printed = await sharedCluster().kubectl(args);
  expect(stringifyYaml(readYaml(printed).documents[0]!.value)).toBe(printed);
});
