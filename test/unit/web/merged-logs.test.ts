import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { byTime, mergeByTime, utcStamp } from "../../../src/model/log-order.ts";
import { jsonSpans } from "../../../src/web/logs/json-line.ts";
import { appendBatch, matcherOf } from "../../../src/web/logs/log-buffer.ts";
import { searchPattern } from "../../../src/web/logs/log-text.ts";

describe("the order of lines", () => {
  test.each([
    ["2026-01-01T00:30:00.000000001+01:00", "2025-12-31T23:30:00.000000001Z"],
    ["2026-01-01T00:00:00.123456789-05:30", "2026-01-01T05:30:00.123456789Z"],
    ["2026-01-01T00:00:00.123456789Z", "2026-01-01T00:00:00.123456789Z"],
  ])("%s is %s", (stamp, utc) => expect(utcStamp(stamp)).toBe(utc));

  test("does not depend on how they were batched", () => {
    const batches = fc.array(fc.array(fc.record({ time: fc.constantFrom("1", "2", "3", "4"), text: fc.string() })));
    fc.assert(
      fc.property(batches, (given) => {
        const merged = given.reduce((held, batch) => mergeByTime(held, batch.toSorted(byTime)), []);
        expect(merged).toEqual(given.flat().sort(byTime));
      }),
      { seed: 1 },
    );
  });
});

describe("a merged buffer", () => {
  const limits = { lines: 250, characters: 1e6 };
  const batch = (ids: number[], lines: [stream: number, time: number, text: string][]) => ({
    first: false,
    state: "streaming" as const,
    note: "",
    streams: ids.map((id) => ({
      id,
      namespace: "a",
      pod: `pod-${id}`,
      container: "main",
      state: "streaming" as const,
      note: "",
    })),
    lines: lines.map(([stream, time, text]) => ({ stream, time: String(time).padStart(5, "0"), text })),
    containers: ["main"],
    pods: ids.length,
    omittedPods: 0,
    maxStreams: 50,
  });
  const flood = (ids: number[], from: number) =>
    batch(
      ids,
      Array.from({ length: 1000 }, (_, index) => [2, from + index, `noise ${from + index}.`]),
    );

  test("F21: puts late lines in their place, and keeps those of a pod that has gone", () => {
    const before = appendBatch(
      undefined,
      batch(
        [1],
        [
          [1, 1, "a"],
          [1, 3, "c"],
        ],
      ),
    );
    const { lines } = appendBatch(before, batch([2], [[2, 2, "b"]]));
    expect(lines.map(({ origin, text }) => `${origin?.pod} ${text}`)).toEqual(["pod-1 a", "pod-2 b", "pod-1 c"]);
  });

  test("keeps a quiet pod's last lines through a flood, for as long as it is followed", () => {
    let buffer = appendBatch(
      undefined,
      batch(
        [1],
        [
          [1, 0, "older"],
          [1, 1, "quiet"],
        ],
      ),
      limits,
    );
    for (const from of [1000, 2000]) buffer = appendBatch(buffer, flood([1, 2], from), limits);
    expect([buffer.lines[0].text, buffer.lines.length, buffer.dropped]).toEqual(["quiet", 252, 1750]);
    expect(buffer.characters).toBe(buffer.lines.map(({ text }) => text).join("").length);
    expect(appendBatch(buffer, flood([2], 3000), limits).lines[0].text).toBe("noise 3749.");
  });

  test("keeps the latest lines that match the search through a flood", () => {
    const after = (search: string) =>
      appendBatch(undefined, flood([2], 1000), limits, matcherOf(searchPattern(search), true)).lines;
    expect(after("1007.")[0].text).toBe("noise 1007.");
    expect(after("noise")).toHaveLength(276);
  });
});

describe("a JSON line", () => {
  const readable = (line: string) =>
    jsonSpans(line)
      ?.map(({ text }) => text)
      .join("");
  test.each([
    ['{"status":500,"msg":"it broke","level":"error","time":"12:00"}', "12:00 ERROR it broke status=500"],
    ['{"level":30,"time":1700000000000,"msg":"up"}', "INFO  up time=1700000000000"],
    [
      '{"a":"two words","b":"","c":{"d":[null]},"id":9007199254740993}',
      'a="two words" b="" c={"d":[null]} id=9007199254740993',
    ],
    ['{"message":{"a":1},"level":7}', 'message={"a":1} level=7'],
    ['{"stack":"Error\\n\\tat f\\n","msg":"\\u001b[2Jx","n":1}\r', "x n=1\nstack=Error\n\tat f"],
    ["{not json}", undefined],
    ["{}", undefined],
    ["[1]", undefined],
    ['said {"a":1}', undefined],
  ])("%j reads %j", (line, text) => expect(readable(line)).toBe(text));

  test("is searched as it is shown", () => {
    const lines = [{ time: "", text: '{"status":500}' }];
    const [line] = appendBatch(undefined, { first: true, lines, state: "streaming", note: "" }).lines;
    const finds = (search: string, laidOut: boolean) => matcherOf(searchPattern(search), laidOut)!(line);
    expect([finds("status=500", true), finds("status=500", false), finds('":500', false)]).toEqual([true, false, true]);
  });
});
