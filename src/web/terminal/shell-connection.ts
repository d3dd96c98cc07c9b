import {
  INPUT_WINDOW_BYTES,
  type TerminalClientMessage,
  type TerminalEnd,
  type TerminalServerMessage,
  type TerminalSize,
} from "../../contract/terminal-socket.ts";
import { HEARTBEAT_MS } from "../../contract/socket.ts";
import { objectPath } from "../api/http.ts";
import { openSocket } from "../api/open-socket.ts";
import type { ShellTarget } from "./open-shells.ts";

const INPUT_MESSAGE_BYTES = 16 * 1024;
/** Well under the server's window, so that it never waits for an acknowledgement that is being held back. */
const ACKNOWLEDGE_BYTES = 16 * 1024;
const LOST: TerminalEnd = {
  type: "error",
  problem: { code: 503, reason: "ConsoleUnreachable", message: "The connection to Quarterdeck was lost." },
};

interface Listener {
  onStart(shell: string): void;
  /** `done` is owed once the bytes are on the screen. */
  onOutput(bytes: Uint8Array, done: () => void): void;
  onEnd(end: TerminalEnd): void;
}

/** The socket of one shell. It does not reconnect, because a shell cannot be resumed. */
export class ShellConnection {
  readonly #socket: WebSocket;
  readonly #listener: Listener;
  readonly #unsent: Uint8Array<ArrayBuffer>[] = [];
  /** Input that the server has room for. None before the shell has started, so what is typed until then waits. */
  #roomBytes = 0;
  #shownBytes = 0;
  #deadline: ReturnType<typeof setTimeout> | undefined;

  constructor({ cluster, namespace, name, container }: ShellTarget, listener: Listener) {
    const query = new URLSearchParams({ cluster, namespace, container });
    this.#listener = listener;
    this.#socket = openSocket(`${objectPath({ resource: "pods", name })}/shell?${query.toString()}`);
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) => this.#receive(data);
    this.#socket.onclose = () => this.#end(LOST);
    this.#expectMessage();
  }

  get unsentBytes(): number {
    return this.#unsent.reduce((sum, { length }) => sum + length, 0);
  }

  write(bytes: Uint8Array<ArrayBuffer>): void {
    for (let start = 0; start < bytes.length; start += INPUT_MESSAGE_BYTES) {
      this.#unsent.push(bytes.subarray(start, start + INPUT_MESSAGE_BYTES));
    }
    this.#sendInput();
  }

  resize(size: TerminalSize): void {
    this.#send({ type: "resize", ...size });
  }

  close(): void {
    clearTimeout(this.#deadline);
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
  }

  #receive(data: string | ArrayBuffer): void {
    this.#expectMessage();
    if (typeof data !== "string") {
      return this.#listener.onOutput(new Uint8Array(data), () => this.#acknowledge(data.byteLength));
    }
    const message = JSON.parse(data) as TerminalServerMessage;
    if (message.type === "exit" || message.type === "error") return this.#end(message);
    if (message.type === "heartbeat") return;
    if (message.type === "started") this.#listener.onStart(message.shell);
    this.#roomBytes += message.type === "started" ? INPUT_WINDOW_BYTES : message.bytes;
    this.#sendInput();
  }

  #sendInput(): void {
    for (let next = this.#unsent[0]; next && next.length <= this.#roomBytes; next = this.#unsent[0]) {
      this.#roomBytes -= next.length;
      this.#socket.send(next);
      this.#unsent.shift();
    }
  }

  #acknowledge(bytes: number): void {
    this.#shownBytes += bytes;
    if (this.#shownBytes < ACKNOWLEDGE_BYTES) return;
    this.#send({ type: "ack", bytes: this.#shownBytes });
    this.#shownBytes = 0;
  }

  #expectMessage(): void {
    clearTimeout(this.#deadline);
    this.#deadline = setTimeout(() => this.#end(LOST), 3 * HEARTBEAT_MS);
  }

  #end(end: TerminalEnd): void {
    this.close();
    this.#listener.onEnd(end);
  }

  #send(message: TerminalClientMessage): void {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }
}
