import { OUTPUT_WINDOW_BYTES } from "../../contract/terminal-socket.ts";

/** A backlog has been read once output pauses for `quietMs`. A program that goes on writing is shown after `maxMs`. */
const SKIP = { keptBytes: 16 * 1024, quietMs: 200, maxMs: 3000 };
/** Cancels a control sequence whose end was skipped. */
const CANCEL = Buffer.of(0x18);

/** Hands a shell's output to a screen no faster than the screen shows it. */
export class PacedOutput {
  readonly #show: (bytes: Buffer) => void;
  #unshownBytes = 0;
  #isClosed = false;
  #resume: (() => void) | undefined;
  #skip: { tail: Buffer; quiet: NodeJS.Timeout; deadline: NodeJS.Timeout } | undefined;

  constructor(show: (bytes: Buffer) => void) {
    this.#show = show;
  }

  /** Resolves when there is room for more. */
  async write(bytes: Buffer): Promise<void> {
    if (this.#isClosed) return;
    if (this.#skip) {
      this.#skip.tail = Buffer.concat([this.#skip.tail, bytes]).subarray(-SKIP.keptBytes);
      this.#skip.quiet.refresh();
      return;
    }
    this.#send(bytes);
    if (this.#unshownBytes >= OUTPUT_WINDOW_BYTES) await new Promise<void>((resume) => (this.#resume = resume));
  }

  acknowledge(bytes: number): void {
    this.#unshownBytes = Math.max(0, this.#unshownBytes - bytes);
    if (this.#unshownBytes < OUTPUT_WINDOW_BYTES) this.#resume?.();
  }

  /**
   * For Ctrl-C. While the screen is behind, megabytes wait in the connections from the node, and the prompt is after
   * them all. So only their end is shown, just as a terminal driver drops its pending output.
   */
  skipBacklog(): void {
    if (this.#isClosed || this.#skip || this.#unshownBytes < OUTPUT_WINDOW_BYTES / 2) return;
    const after = (ms: number) => setTimeout(() => this.#endSkip(), ms);
    this.#skip = { tail: Buffer.alloc(0), quiet: after(SKIP.quietMs), deadline: after(SKIP.maxMs) };
    this.#resume?.();
  }

  /** Whatever is written from now on is dropped. */
  close(): void {
    this.#endSkip();
    this.#isClosed = true;
    this.#resume?.();
  }

  #endSkip(): void {
    if (!this.#skip) return;
    const { tail, quiet, deadline } = this.#skip;
    clearTimeout(quiet);
    clearTimeout(deadline);
    this.#skip = undefined;
    if (tail.length > 0) this.#send(tail.length < SKIP.keptBytes ? tail : Buffer.concat([CANCEL, tail]));
  }

  #send(bytes: Buffer): void {
    this.#unshownBytes += bytes.length;
    this.#show(bytes);
  }
}
