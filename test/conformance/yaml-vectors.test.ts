import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parseJson } from "../../src/model/json.ts";
import { YamlError } from "../../src/model/yaml/error.ts";
import { readYaml } from "../../src/model/yaml/read.ts";
import { sharedDir } from "../support/cluster.ts";

function bytesOf({ yaml, encoding }: { yaml: string; encoding?: string }) {
  const bytes = Buffer.from(yaml, encoding ? "utf16le" : "utf8");
  return encoding === "utf-16be" ? bytes.swap16() : bytes;
}

/** Past int64 kubectl holds a float, and prints all its digits. */
function asKubectlHolds(value): unknown {
  if (typeof value === "bigint") return BigInt.asIntN(64, value) === value ? value : Number(value);
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(asKubectlHolds);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, asKubectlHolds(item)]));
}

describe("YAML as kubectl read it", () => {
  if (!sharedDir) {
    test.skip("needs ../shared/spec/yaml-vectors.json", () => {});
    return;
  }
  const vectors = JSON.parse(readFileSync(join(sharedDir, "spec/yaml-vectors.json"), "utf8")).vectors;

  test.each(vectors.filter(({ json }) => json))("reads $name", (vector) => {
    const values = readYaml(bytesOf(vector)).documents.map(({ value }) => value);
    expect(values).toEqual([asKubectlHolds(parseJson(vector.json))]);
  });

  test.each(vectors.filter(({ error }) => error))("refuses $name", (vector) => {
    expect(() => readYaml(bytesOf(vector))).toThrow(YamlError);
  });
});
