import type { LogLine } from "../../contract/logs.ts";
import type { Line } from "../../kube/lines.ts";

const STAMPED = /^(\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d)) ?/;

/**
 * How far a log has been read. A stream can only be resumed at a whole second, so it starts with lines that were
 * already shown; the cursor drops exactly those.
 */
export class LogCursor {
  #lastTime = "";
  /** Lines that are written together can share a timestamp. */
  #countAtLastTime = 0;
  #toSkipAtLastTime: number | undefined;
  #continuation: "none" | "keep" | "skip" = "none";

  /** Call before each stream. Gives its `sinceTime`. */
  resume(): string | undefined {
    this.#continuation = "none";
    if (!this.#lastTime) return undefined;
    this.#toSkipAtLastTime = this.#countAtLastTime;
    return this.#lastTime.replace(/\.\d+/, "");
  }

  /** Undefined for a line that was read before. */
  read({ text, complete }: Line): LogLine | undefined {
    const [stamp = "", time = ""] = this.#continuation === "none" ? (STAMPED.exec(text) ?? []) : [];
    const skip = this.#continuation === "skip" || (time !== "" && this.#wasRead(time));
    this.#continuation = complete ? "none" : skip ? "skip" : "keep";
    if (skip) return undefined;
    // Standard output and standard error interleave a little out of order.
    if (time > this.#lastTime) [this.#lastTime, this.#countAtLastTime] = [time, 0];
    if (time === this.#lastTime) this.#countAtLastTime += 1;
    return { time, text: text.slice(stamp.length) };
  }

  /** The kubelet's timestamps have a fixed width, so they compare as text. */
  #wasRead(time: string): boolean {
    if (this.#toSkipAtLastTime === undefined) return false;
    if (time < this.#lastTime || (time === this.#lastTime && this.#toSkipAtLastTime-- > 0)) return true;
    this.#toSkipAtLastTime = undefined;
    return false;
  }
}
