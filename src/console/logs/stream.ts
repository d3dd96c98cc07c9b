import type { LogStream, MergedLogLine } from "../../contract/logs.ts";
import { backoffMs } from "../../model/backoff.ts";
import { toProblem } from "../../model/errors.ts";
import { utcStamp } from "../../model/log-order.ts";
import type { Inquiry } from "../inquiry.ts";
import type { LogTail } from "./tail.ts";

const MAX_RETRY_MS = 30_000;

/** One container in a merged log. Its failures are its own: it says why, and tries again later. */
export class Stream {
  readonly tail: LogTail;
  /** queued: it waits for a place among the streams that are followed. refused: the viewer may not read it. */
  phase: "queued" | "followed" | "refused" | "ended" = "queued";
  info: LogStream;
  #failures = 0;
  #retryAtMs = 0;
  #lastTime = "";

  constructor(tail: LogTail, names: Omit<LogStream, "state" | "note">) {
    this.tail = tail;
    this.info = { ...names, state: "waiting", note: "" };
  }

  get wantsPlace(): boolean {
    return this.phase === "queued" || (this.phase === "refused" && performance.now() >= this.#retryAtMs);
  }

  get hasAnswered(): boolean {
    return this.tail.hasAnswered || this.info.problem !== undefined;
  }

  async open(inquiry: Inquiry): Promise<void> {
    await this.tail.open(inquiry).catch((error: unknown) => this.#fail(inquiry, error));
  }

  async take(inquiry: Inquiry): Promise<MergedLogLine[]> {
    if (this.phase !== "followed" || performance.now() < this.#retryAtMs) return [];
    const batch = await this.tail.take(inquiry).catch((error: unknown) => this.#fail(inquiry, error));
    if (!batch) return [];

    const { lines, state, note } = batch;
    this.info = { ...this.info, state, note, problem: undefined };
    if (lines.length > 0) this.#failures = 0;
    if (state === "ended") this.phase = "ended";
    return lines.map(({ time, text }) => {
      // The rest of an overlong line has no time, and stays with its start.
      if (time) this.#lastTime = utcStamp(time);
      return { stream: this.info.id, time: this.#lastTime, text };
    });
  }

  #fail({ settings }: Inquiry, error: unknown): undefined {
    const problem = toProblem(error);
    this.info = { ...this.info, state: "waiting", note: "", problem };
    if (problem.code === 403) this.phase = "refused";
    const policy = { firstMs: settings.timing.retryMs, maxMs: MAX_RETRY_MS };
    this.#retryAtMs = performance.now() + backoffMs(++this.#failures, policy);
  }
}
