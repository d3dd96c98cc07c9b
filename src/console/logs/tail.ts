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
const MAX_BACKLOG_CHARACTERS = 1536 * 1024;
/** What a line costs besides its text, so that a flood of short ones is bounded too. */
const LINE_OVERHEAD = 64;
/** A tail may always hold this much, so that a noisy one cannot use up the whole backlog. */
const OWN_CHARACTERS = 8 * 1024;
const REOPEN_DELAY_MS = 1500;
/** For a container that is not running, where someone will say when its pod changes. */
const WATCHED_REOPEN_DELAY_MS = 30_000;
const MIN_REOPEN_DELAY_MS = 200;
const NOT_RUNNING = /waiting to start|does not have a host|is terminated|is not available/;
const POD_DELETED = "The pod was deleted.";

type Progress = Pick<LogBatch, "state" | "note">;
const STREAMING: Progress = { state: "streaming", note: "" };

/** What waits for one viewer, in all of its tails. */
export interface Backlog {
  characters: number;
}

export interface TailOptions {
  backlog?: Backlog;
  /** Follows this very pod and no namesake. Whoever gives it calls `podChanged` and `podLeft`. */
  uid?: string;
}

/** One viewer's place in one container's log. It follows through restarts and cut connections, and repeats no line. */
export class LogTail {
  readonly #uid: string | undefined;
  readonly #backlog: Backlog;
  readonly #changes = new Listeners();
  readonly #cursor = new LogCursor();
  #query: LogQuery;
  #reader: AbortController | undefined;
  #podChanged = new AbortController();
  #podLeft = false;
  #failure: { error: unknown } | undefined;
  #progress: Progress | undefined;
  #lines: LogLine[] = [];
  #characters = 0;
  #onTaken: (() => void) | undefined;
  #first = true;

  constructor(query: LogQuery, { uid, backlog = { characters: 0 } }: TailOptions = {}) {
    this.#query = query;
    this.#uid = uid;
    this.#backlog = backlog;
  }

  /** The log has opened, or it is known why not. */
  get hasAnswered(): boolean {
    return this.#progress !== undefined || this.#failure !== undefined;
  }

  /** The lines since the last call. Undefined until the log has opened. */
  async take(inquiry: Inquiry): Promise<LogBatch | undefined> {
    await this.open(inquiry);
    if (!this.#progress) return undefined;

    const batch = { first: this.#first, lines: this.#lines, ...this.#progress };
    this.#backlog.characters -= this.#characters;
    [this.#first, this.#lines, this.#characters] = [false, [], 0];
    this.#onTaken?.();
    if (this.#failure) this.#changes.notify();
    return batch;
  }

  /** Checks the viewer's right, and starts reading unless it has. */
  async open(inquiry: Inquiry): Promise<void> {
    inquiry.dependOn(this.#changes);
    try {
      await requireLogAccess(inquiry, this.#query);
      inquiry.signal.throwIfAborted();
      if (this.#failure && (this.#lines.length === 0 || !this.#progress)) throw this.#failure.error;
    } catch (error) {
      this.stop();
      throw error;
    }
    if (!this.#reader && this.#progress?.state !== "ended") this.#start(inquiry.client);
  }

  podChanged(): void {
    this.#podChanged.abort();
  }

  /** What is on its way is still read, but no stream is opened after it. */
  podLeft(): void {
    this.#podLeft = true;
    this.podChanged();
  }

  /** The next `take`, if there is one, goes on from here. */
  stop(): void {
    this.#reader?.abort();
    this.#reader = undefined;
    this.#failure = undefined;
    this.#onTaken?.();
    this.podChanged();
    if (this.#progress?.state !== "ended") this.#progress = undefined;
  }

  /** Stops for good, and gives its share of the backlog back. */
  discard(): void {
    this.stop();
    this.#backlog.characters -= this.#characters;
    [this.#lines, this.#characters] = [[], 0];
  }

  #start(client: KubeClient): void {
    this.#reader = new AbortController();
    const { signal } = this.#reader;
    this.#follow(client, signal).catch((error: unknown) => {
      if (signal.aborted) return;
      if ((this.#uid || !this.#first) && hasCode(error, 404) && error.message.startsWith("pods ")) {
        return this.#report({ state: "ended", note: POD_DELETED });
      }
      this.#failure = { error };
      this.#changes.notify();
    });
  }

  async #follow(client: KubeClient, signal: AbortSignal): Promise<void> {
    const follow = Boolean(this.#query.follow && !this.#query.previous);
    while (!this.#podLeft) {
      this.#podChanged = new AbortController();
      const source = await findLogSource(client, this.#query, signal);
      if (this.#uid && source.pod && source.pod.metadata.uid !== this.#uid) break;
      const { phase, note } = containerActivity(source);
      const isLast = !follow || phase === "finished";
      let remark = "";
      try {
        const options = { timestamps: true, sinceTime: this.#cursor.resume(), signal };
        const { body } = await openLog(client, { ...this.#query, follow }, source, options);
        this.#report(isLast || phase === "running" ? STREAMING : { state: "waiting", note });
        // A stopped container's log ends at once. If this one goes on, the container has started since we looked.
        const started = setTimeout(() => signal.aborted || this.#report(STREAMING), REOPEN_DELAY_MS);
        remark = await this.#read(body, signal).finally(() => clearTimeout(started));
        if (remark && !isLast) this.#report({ state: "waiting", note: remark });
      } catch (error) {
        const notRunning = hasCode(error, 400) && NOT_RUNNING.test(error.message);
        // In a merged log, a container that ended without ever running is no failure.
        if (!notRunning || !follow || (isLast && !this.#uid)) throw error;
        // All that it goes on to write is new to this viewer.
        this.#query = { ...this.#query, tailLines: undefined };
        this.#report({ state: "waiting", note: note || error.message });
      }
      if (isLast) return this.#report({ state: "ended", note: remark || (follow ? note : "") });
      await this.#pause(this.#uid && phase === "idle" ? WATCHED_REOPEN_DELAY_MS : REOPEN_DELAY_MS, signal);
    }
    this.#report({ state: "ended", note: POD_DELETED });
  }

  async #pause(atMostMs: number, signal: AbortSignal): Promise<void> {
    await delay(MIN_REOPEN_DELAY_MS, undefined, { signal });
    await delay(atMostMs - MIN_REOPEN_DELAY_MS, undefined, { signal: this.#podChanged.signal }).catch(() => {});
    signal.throwIfAborted();
  }

  /** Gives what the kubelet itself said, if anything: it reports a failure in the body of a 200, with no timestamp. */
  async #read(body: AsyncIterable<Uint8Array>, signal: AbortSignal): Promise<string> {
    let remark = "";
    let continues = false;
    for await (const lines of splitLines(body, MAX_LINE_BYTES)) {
      signal.throwIfAborted();
      const before = this.#characters;
      for (const raw of lines) {
        const line = this.#cursor.read(raw);
        if (line && !line.time && !continues) remark = line.text.slice(0, 300);
        else if (line) {
          this.#lines.push(line);
          this.#characters += raw.text.length + LINE_OVERHEAD;
        }
        continues = !raw.complete;
      }
      this.#backlog.characters += this.#characters - before;
      this.#changes.notify();
      if (this.#characters > OWN_CHARACTERS && this.#backlog.characters > MAX_BACKLOG_CHARACTERS) {
        await new Promise<void>((taken) => (this.#onTaken = taken));
      }
    }
    signal.throwIfAborted();
    return remark;
  }

  #report(progress: Progress): void {
    this.#progress = progress;
    this.#changes.notify();
  }
}
