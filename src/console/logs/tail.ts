import { setTimeout as delay } from "node:timers/promises";
import type { LogBatch, LogLine, LogQuery } from "../../contract/logs.ts";
import type { KubeClient } from "../../kube/client.ts";
import { splitLines } from "../../kube/lines.ts";
import { hasCode } from "../../model/errors.ts";
import { Listeners } from "../../model/listeners.ts";
import type { Inquiry } from "../inquiry.ts";
import { containerActivity } from "./container-activity.ts";
import { LogCursor } from "./cursor.ts";
import { findLogSource, openLog, requireLogAccess } from "./source.ts";

/** A longer line goes on in the next. */
const MAX_LINE_BYTES = 1024 * 1024;
/** With this much waiting for the viewer, reading stops, and the rest waits on the node. */
const MAX_BUFFERED_CHARACTERS = 512 * 1024;
const REOPEN_DELAY_MS = 1500;

type Progress = Pick<LogBatch, "state" | "note">;

/** One viewer's place in one container's log. It follows through restarts and cut connections, and repeats no line. */
export class LogTail {
  readonly #query: LogQuery;
  readonly #changes = new Listeners();
  readonly #cursor = new LogCursor();
  #reader: AbortController | undefined;
  #failure: { error: unknown } | undefined;
  #progress: Progress | undefined;
  #lines: LogLine[] = [];
  #bufferedCharacters = 0;
  #onTaken: (() => void) | undefined;
  #first = true;

  constructor(query: LogQuery) {
    this.#query = query;
  }

  /** The lines since the last call. Undefined until the log has opened. */
  async take(inquiry: Inquiry): Promise<LogBatch | undefined> {
    inquiry.dependOn(this.#changes);
    try {
      await requireLogAccess(inquiry, this.#query);
      inquiry.signal.throwIfAborted();
      if (this.#failure && this.#lines.length === 0) throw this.#failure.error;
    } catch (error) {
      this.stop();
      throw error;
    }
    if (!this.#reader && this.#progress?.state !== "ended") this.#start(inquiry.client);
    if (!this.#progress) return undefined;

    const batch = { first: this.#first, lines: this.#lines, ...this.#progress };
    [this.#first, this.#lines, this.#bufferedCharacters] = [false, [], 0];
    this.#onTaken?.();
    if (this.#failure) this.#changes.notify();
    return batch;
  }

  /** The next `take`, if there is one, goes on from here. */
  stop(): void {
    this.#reader?.abort();
    this.#reader = undefined;
    this.#failure = undefined;
    this.#onTaken?.();
    if (this.#progress?.state !== "ended") this.#progress = undefined;
  }

  #start(client: KubeClient): void {
    this.#reader = new AbortController();
    const { signal } = this.#reader;
    this.#follow(client, signal).catch((error: unknown) => {
      if (signal.aborted) return;
      this.#failure = { error };
      this.#changes.notify();
    });
  }

  async #follow(client: KubeClient, signal: AbortSignal): Promise<void> {
    const follow = Boolean(this.#query.follow && !this.#query.previous);
    for (;;) {
      const source = await findLogSource(client, this.#query, signal);
      const { phase, note } = containerActivity(source);
      const isLast = !follow || phase === "finished";
      try {
        const options = { timestamps: true, sinceTime: this.#cursor.resume(), signal };
        const { body } = await openLog(client, { ...this.#query, follow }, source, options);
        this.#report(isLast || phase === "running" ? { state: "streaming", note: "" } : { state: "waiting", note });
        await this.#read(body, signal);
      } catch (error) {
        const notStarted = hasCode(error, 400) && /waiting to start|does not have a host/.test(error.message);
        if (isLast || !notStarted) throw error;
        this.#report({ state: "waiting", note: note || error.message });
      }
      if (isLast) return this.#report({ state: "ended", note: follow ? note : "" });
      await delay(REOPEN_DELAY_MS, undefined, { signal });
    }
  }

  async #read(body: AsyncIterable<Uint8Array>, signal: AbortSignal): Promise<void> {
    for await (const lines of splitLines(body, MAX_LINE_BYTES)) {
      signal.throwIfAborted();
      for (const raw of lines) {
        const line = this.#cursor.read(raw);
        if (!line) continue;
        this.#lines.push(line);
        this.#bufferedCharacters += raw.text.length + 1;
      }
      this.#changes.notify();
      if (this.#bufferedCharacters > MAX_BUFFERED_CHARACTERS)
        await new Promise<void>((taken) => (this.#onTaken = taken));
    }
    signal.throwIfAborted();
  }

  #report(progress: Progress): void {
    this.#progress = progress;
    this.#changes.notify();
  }
}
