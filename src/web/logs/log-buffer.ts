import type { LogBatch, LogLine, LogStream, MergedLogBatch } from "../../contract/logs.ts";
import { mergeByTime } from "../../model/log-order.ts";
import { jsonSpans, looksLikeJson } from "./json-line.ts";
import { plainText } from "./log-text.ts";

export const LOG_LIMITS = { lines: 50_000, characters: 8_000_000 };
/** What is kept past the limits, as a share of them, so that a flood does not wash away what someone is looking for. */
const SPARED = { matches: 1 / 10, eachStream: 1 / 250 };

export type Origin = Pick<LogStream, "id" | "namespace" | "pod" | "container">;

export interface HeldLine extends LogLine {
  /** Counts up in order of arrival, and does not change when older lines are dropped. */
  id: number;
  /** Without colours: what a search looks at. */
  plain: string;
  /** The same for a JSON line as it is laid out for reading. Worked out when a search first needs it. */
  readable?: string;
  /** In a merged log. */
  origin?: Origin;
}

export interface LogBuffer extends Pick<LogBatch, "state" | "note"> {
  lines: HeldLine[];
  characters: number;
  dropped: number;
  /** Counts the times that the stream started over. */
  generation: number;
  hasJson: boolean;
  /** What a merged log last said of its pods. */
  merged?: Omit<MergedLogBatch, keyof LogBatch>;
}

type Limits = typeof LOG_LIMITS;
export type Matcher = (line: HeldLine) => boolean;

export function matcherOf(pattern: RegExp | undefined, readableJson: boolean): Matcher | undefined {
  return pattern && ((line) => (readableJson ? readableText(line) : line.plain).search(pattern) >= 0);
}

function readableText(line: HeldLine): string {
  line.readable ??=
    jsonSpans(line.plain)
      ?.map(({ text }) => text)
      .join("") ?? line.plain;
  return line.readable;
}

/** The buffer with a batch added, less as many of the oldest lines as the limits demand. */
export function appendBatch(
  last: LogBuffer | undefined,
  batch: LogBatch | MergedLogBatch,
  limits = LOG_LIMITS,
  matches?: Matcher,
): LogBuffer {
  const { first, lines: arrived, state, note, ...about } = batch;
  const merged = "streams" in about ? about : undefined;
  const generation = (last?.generation ?? 0) + 1;
  const base = last && !first ? last : { lines: [], characters: 0, dropped: 0, hasJson: false, generation };

  const origins = new Map(merged?.streams.map((stream) => [stream.id, stream]));
  const nextId = base.dropped + base.lines.length;
  const added = arrived.map(({ time, text, stream }: LogLine & { stream?: number }, index): HeldLine => {
    return {
      time,
      text,
      id: nextId + index,
      plain: plainText(text),
      readable: undefined,
      origin: origins.get(stream ?? -1),
    };
  });
  const all: HeldLine[] = merged || added.length === 0 ? mergeByTime(base.lines, added) : [...base.lines, ...added];

  let characters = base.characters + lengthOf(added);
  let excess = 0;
  while (excess < all.length - 1 && (all.length - excess > limits.lines || characters > limits.characters)) {
    characters -= all[excess++]?.text.length ?? 0;
  }
  const spared = spare(all.slice(0, excess), limits, origins, matches);
  return {
    lines: excess > spared.length ? spared.concat(all.slice(excess)) : all,
    characters: characters + lengthOf(spared),
    dropped: base.dropped + excess - spared.length,
    generation: base.generation,
    hasJson: base.hasJson || added.some((line) => looksLikeJson(line.plain)),
    state,
    note,
    merged,
  };
}

function lengthOf(lines: HeldLine[]): number {
  return lines.reduce((sum, line) => sum + line.text.length, 0);
}

/** Of the lines that no longer fit: the latest that match the search, and the latest of each stream still followed. */
function spare(old: HeldLine[], limits: Limits, followed: Map<number, LogStream>, matches?: Matcher): HeldLine[] {
  const allowance = (share: number) => {
    let [lines, characters] = [limits.lines * share, limits.characters * share];
    return (line: HeldLine) => (characters -= line.text.length) >= 0 && --lines >= 0;
  };
  const asMatch = allowance(SPARED.matches);
  const asStream = new Map(
    [...followed.values()].filter(({ problem }) => !problem).map(({ id }) => [id, allowance(SPARED.eachStream)]),
  );
  return old
    .reverse()
    .filter((line) => asStream.get(line.origin?.id ?? -1)?.(line) || (matches?.(line) && asMatch(line)))
    .reverse();
}
