import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { backoffMs } from "../../../src/model/backoff.ts";
import { cellText } from "../../../src/model/cell.ts";
import { formatDuration, parseDuration } from "../../../src/model/duration.ts";
import { valueAtPath } from "../../../src/model/json-path.ts";
import { parseJson, stringifyJson } from "../../../src/model/json.ts";
import { parseQuantity } from "../../../src/model/quantity.ts";
import { matchesSelector, parseSelector } from "../../../src/model/selector.ts";

const seeded = { seed: 1, numRuns: 300 };

describe("durations", () => {
  const [m, h, d] = [60, 3600, 86_400];
  test.each([
    [-2, "<invalid>"],
    [-1, "0s"],
    [119, "119s"],
    [2 * m, "2m"],
    [10 * m - 1, "9m59s"],
    [10 * m + 30, "10m"],
    [3 * h - 1, "179m"],
    [3 * h + m, "3h1m"],
    [8 * h + 30 * m, "8h"],
    [48 * h - 1, "47h"],
    [2 * d + h, "2d1h"],
    [8 * d + 5 * h, "8d"],
    [729 * d, "729d"],
    [730 * d, "2y"],
    [731 * d, "2y1d"],
    [8 * 365 * d + 9 * d, "8y"],
  ])("%i seconds print as %s", (seconds, text) => expect(formatDuration(seconds * 1000)).toBe(text));

  test("reading a printed duration gives one that prints the same and is no longer", () => {
    fc.assert(
      fc.property(fc.integer({ min: 0, max: 4e11 }), (ms) => {
        const read = parseDuration(formatDuration(ms))!;
        expect([formatDuration(read), read <= ms]).toEqual([formatDuration(ms), true]);
      }),
      seeded,
    );
  });

  test.each(["", "5", "s", "5s3m", "<unknown>", "1.5h"])("%j is no duration", (text) =>
    expect(parseDuration(text)).toBeUndefined(),
  );

  test("a cell counts from its instant, and a clock that is behind shows no invalid age", () => {
    expect(cellText({ sinceMs: 0, prefix: "3 (", suffix: " ago)" }, 300_000)).toBe("3 (5m ago)");
    expect(cellText({ sinceMs: 9000 }, 0)).toBe("0s");
  });
});

test.each([
  ["1288490188800m", 1288490188.8],
  ["500k", 500_000],
  ["1Gi", 2 ** 30],
  ["1.5Ki", 1536],
  ["100m", 0.1],
  ["123456n", 0.000123456],
  ["1e3", 1000],
  ["2E", 2e18],
  ["-.5", -0.5],
  ["1K", undefined],
  ["1ki", undefined],
  ["Gi", undefined],
  ["1 Gi", undefined],
  ["", undefined],
])("F16: the quantity %j is %s", (text, value) => expect(parseQuantity(text)).toBe(value));

describe("label selectors", () => {
  const labels = { app: "web", "example.com/tier": "front", size: "12", empty: "" };
  test.each([
    ["", true],
    ["app", true],
    ["!app", false],
    ["! absent", true],
    ["app=web", true],
    ["app == web", true],
    ["app!=web", false],
    ["absent!=web", true],
    ["empty=", true],
    ["absent=", false],
    ["app in (db, web),example.com/tier=front", true],
    ["app notin (db,web)", false],
    ["absent notin (a)", true],
    ["absent in (a)", false],
    ["size>9", true],
    ["size<9", false],
    ["app>1", false],
    ["constructor", false],
    ["app=web,size=13", false],
  ])("%j matches: %s", (selector, matches) => expect(matchesSelector(parseSelector(selector), labels)).toBe(matches));

  test.each([
    "=a",
    "a=b=c",
    "a in b",
    "a in (b",
    "a,",
    ",",
    "!a=b",
    "a b",
    "a>x",
    "-a",
    "a=b c",
    `a=${"x".repeat(64)}`,
  ])("%j is refused", (selector) =>
    expect(() => parseSelector(selector)).toThrow(expect.objectContaining({ code: 400 })),
  );

  test("any text is either read or refused with a 400", () => {
    const text = fc.string({ unit: fc.constantFrom(..."ab/=!,() <>".split(""), " in ", " notin ") });
    fc.assert(
      fc.property(text, (selector) => {
        try {
          return typeof matchesSelector(parseSelector(selector), labels) === "boolean";
        } catch (error) {
          return error.code === 400;
        }
      }),
      seeded,
    );
  });
});

test.each([
  [".a.b", 1],
  [".list[1].at", "y"],
  [".list[-1].at", "y"],
  [".list[*].at", "x"],
  ['.list[?(@.type=="B")].at', "y"],
  [".list[?(@.type == 'B')].at", "y"],
  ['.list[?(@.type!="A")].at', "y"],
  [".keys.example\\.com/name", 2],
  [".keys['example.com/name']", 2],
  [".a.absent", undefined],
  [".a.constructor", undefined],
  [".a[0]", undefined],
  ["..at", undefined],
])("the path %s finds %j", (path, value) => {
  const root = {
    a: { b: 1 },
    list: [
      { type: "A", at: "x" },
      { type: "B", at: "y" },
    ],
    keys: { "example.com/name": 2 },
  };
  expect(valueAtPath(root, path)).toBe(value);
});

test("JSON keeps every 64-bit integer exact", () => {
  fc.assert(
    fc.property(fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }), (value) => {
      const text = `{"a":[${value},0.5],"b":${value},"c":":12345678901234567890,"}`;
      expect(stringifyJson(parseJson(text))).toBe(text);
    }),
    seeded,
  );
});

test.each([
  [1, 0, 50],
  [1, 1, 100],
  [3, 1, 400],
  [9, 0, 500],
  [2000, 1, 1000],
])("backoff after %i failures, at %i of its range, is %i ms", (failures, random, ms) =>
  expect(backoffMs(failures, { firstMs: 100, maxMs: 1000 }, () => random)).toBe(ms),
);
