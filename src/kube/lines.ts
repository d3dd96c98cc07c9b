const NEWLINE = 0x0a;

export interface Line {
  text: string;
  /** False for the start of a line that passed the limit, and for bytes after the last newline. */
  complete: boolean;
}

/** Splits a byte stream into lines, and yields those of each chunk together. No line is longer than `maxBytes`. */
export async function* splitLines(body: AsyncIterable<Uint8Array>, maxBytes: number): AsyncGenerator<Line[]> {
  // A streaming decoder keeps a character whole when the limit falls inside it.
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  let pending = "";
  let pendingBytes = 0;
  for await (const chunk of body) {
    const lines: Line[] = [];
    for (let start = 0; start < chunk.length;) {
      const newline = chunk.indexOf(NEWLINE, start);
      const lineEnd = newline === -1 ? chunk.length : newline;
      const end = Math.min(lineEnd, start + maxBytes - pendingBytes);
      const complete = end === newline;
      pending += decoder.decode(chunk.subarray(start, end), { stream: !complete });
      pendingBytes += end - start;
      start = complete ? end + 1 : end;
      if (complete || end < lineEnd) {
        lines.push({ text: pending, complete });
        pending = "";
        pendingBytes = 0;
      }
    }
    if (lines.length > 0) yield lines;
  }
  if (pendingBytes > 0) yield [{ text: pending + decoder.decode(), complete: false }];
}
