import { Readable } from "node:stream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { containerActivity } from "../../../src/console/logs/container-activity.ts";
import { LogCursor } from "../../../src/console/logs/cursor.ts";
import { splitLines } from "../../../src/kube/lines.ts";

test("however bytes are chunked, and wherever the limit falls, the lines join up to the text", async () => {
  const text = fc.string({ unit: fc.constantFrom("a", "\n", "é", "😀"), maxLength: 40 });
  await fc.assert(
    fc.asyncProperty(
      text,
      fc.integer({ min: 1, max: 9 }),
      fc.integer({ min: 4, max: 12 }),
      async (whole, chunkBytes, maxBytes) => {
        const bytes = Buffer.from(whole);
        const chunks = Array.from({ length: Math.ceil(bytes.length / chunkBytes) }, (_, i) =>
          bytes.subarray(i * chunkBytes, (i + 1) * chunkBytes),
        );
        const lines = (await Readable.from(splitLines(Readable.from(chunks), maxBytes)).toArray()).flat();
        expect(lines.map((line) => line.text + (line.complete ? "\n" : "")).join("")).toBe(whole);
        // A character that the limit cut goes whole to the next line.
        expect(lines.filter((line) => Buffer.byteLength(line.text) > maxBytes + 3)).toEqual([]);
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});

test("a log that is cut anywhere and resumed at a whole second reads as if it never was", () => {
  const gapsMs = fc.array(fc.constantFrom(0, 0, 1, 400, 1000), { minLength: 1, maxLength: 15 });
  fc.assert(
    fc.property(gapsMs, fc.array(fc.nat(15), { maxLength: 4 }), (gaps, cuts) => {
      let ms = 0;
      const log = gaps.map((gap, index) => ({
        time: new Date((ms += gap)).toISOString().replace("Z", "000000Z"),
        text: `line ${index}`,
      }));
      const cursor = new LogCursor();
      const shown = [...cuts, Infinity].flatMap((cut) => {
        const sinceMs = Date.parse(cursor.resume() ?? "1970-01-01T00:00:00Z");
        const stream = log.filter(({ time }) => Date.parse(time) >= sinceMs).slice(0, cut);
        return stream.flatMap(({ time, text }) => cursor.read({ text: `${time} ${text}`, complete: true }) ?? []);
      });
      expect(shown).toEqual(log);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  ["containers", "Always", undefined, 0, "idle"],
  ["containers", "OnFailure", undefined, 1, "idle"],
  ["containers", "OnFailure", undefined, 0, "finished"],
  ["containers", "Never", undefined, 1, "finished"],
  ["initContainers", "Always", undefined, 0, "finished"],
  ["initContainers", "Always", undefined, 1, "idle"],
  ["initContainers", "Never", "Always", 0, "idle"],
  ["ephemeralContainers", "Always", undefined, 1, "finished"],
])(
  "one of the %s of a pod that restarts %s (itself: %s), having exited with %i, is %s",
  (list, podPolicy, restartPolicy, exitCode, phase) => {
    const pod = {
      metadata: { name: "a" },
      spec: { containers: [], restartPolicy: podPolicy, [list]: [{ name: "it", restartPolicy }] },
      status: {
        phase: "Running",
        [list.replace(/s$/, "Statuses")]: [{ name: "it", state: { terminated: { exitCode } } }],
      },
    };
    expect(containerActivity({ pod, container: "it" }).phase).toBe(phase);
  },
);
