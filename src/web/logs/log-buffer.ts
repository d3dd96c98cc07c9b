import type { LogBatch, LogLine } from "../../contract/logs.ts";
import { plainText } from "./log-text.ts";

export const LOG_LIMITS = { lines: 50_000, characters: 8_000_000 };

export interface HeldLine extends LogLine {
  /** Its place in the stream, which does not change when older lines are dropped. */
  id: number;
  /** Without colours: what a search looks at. */
  plain: string;
}

export interface LogBuffer extends Pick<LogBatch, "state" | "note"> {
  lines: HeldLine[];
  characters: number;
  dropped: number;
  /** Counts the times that the stream started over. */
  generation: number;
}

/** The buffer with a batch added, less as many of the oldest lines as the limits demand. */
export function appendBatch(last: LogBuffer | undefined, batch: LogBatch, limits = LOG_LIMITS): LogBuffer {
  const base =
    last && !batch.first ? last : { lines: [], characters: 0, dropped: 0, generation: (last?.generation ?? 0) + 1 };
  const nextId = base.dropped + base.lines.length;
  const added = batch.lines.map((line, index) => ({ ...line, id: nextId + index, plain: plainText(line.text) }));
  const lines: HeldLine[] = added.length > 0 ? [...base.lines, ...added] : base.lines;

  let characters = added.reduce((sum, line) => sum + line.text.length, base.characters);
  let excess = 0;
  while (excess < lines.length - 1 && (lines.length - excess > limits.lines || characters > limits.characters)) {
    characters -= lines[excess++]?.text.length ?? 0;
  }
  return {
    lines: excess > 0 ? lines.slice(excess) : lines,
    characters,
    dropped: base.dropped + excess,
    generation: base.generation,
    state: batch.state,
    note: batch.note,
  };
}
