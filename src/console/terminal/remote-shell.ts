import { setTimeout as pause } from "node:timers/promises";
import type { TerminalSize } from "../../contract/terminal-socket.ts";
import type { Execution } from "../../kube/exec.ts";
import { keepStart, runBriefly, type Container } from "./container.ts";
import { announcedProcessId, type Shell } from "./shells.ts";
import { isRefusal } from "./stream-rights.ts";

export const CTRL_C = Buffer.of(3);
const CTRL_D = Buffer.of(4);
/** A shell takes Ctrl-D only at its prompt, and reads it before the connection closes only if it is given a moment. */
const KEY_PAUSE_MS = 300;

/** A shell that has been started in a container. */
export class RemoteShell {
  readonly #container: Container;
  readonly #shell: Shell;
  readonly #execution: Execution;
  #firstOutput = "";
  #isConnected = true;
  #nextSize: TerminalSize | undefined;
  #isResizing = false;

  static async start(container: Container, shell: Shell): Promise<RemoteShell> {
    return new RemoteShell(container, shell, await container.exec({ command: shell.start, tty: true }));
  }

  private constructor(container: Container, shell: Shell, execution: Execution) {
    this.#container = container;
    this.#shell = shell;
    this.#execution = execution;
  }

  /** Resolves with the exit code. */
  async readOutput(onOutput: (bytes: Buffer) => Promise<void>): Promise<number> {
    let code = 0;
    try {
      for await (const event of this.#execution.events) {
        if (event.type === "exit") {
          code = event.code;
        } else {
          this.#firstOutput = keepStart(this.#firstOutput, event.bytes);
          await onOutput(event.bytes);
        }
      }
      return code;
    } finally {
      this.#isConnected = false;
    }
  }

  write(bytes: Buffer): Promise<void> {
    return this.#execution.write(bytes);
  }

  /** One at a time and only the latest, so that sizes cannot pile up behind input that is not being read. */
  async resize(size: TerminalSize): Promise<void> {
    this.#nextSize = size;
    if (this.#isResizing) return;
    this.#isResizing = true;
    for (let next: TerminalSize | undefined = size; next; next = this.#nextSize) {
      this.#nextSize = undefined;
      await this.#execution.resize(next);
    }
    this.#isResizing = false;
  }

  /** Kubernetes would leave the shell running for as long as its container. Never rejects. */
  async hangUp(): Promise<void> {
    // Once the connection is gone, the container may have restarted, and the process id may be another's.
    if (!this.#isConnected) return;
    try {
      await this.#container.requireRights();
      if (!(await this.#signal().catch(() => false))) await this.#typeExit();
    } catch (error) {
      if (isRefusal(error)) await this.#typeExit();
    }
    this.disconnect();
  }

  /** Leaves the shell, and whatever it runs, to go on. */
  disconnect(): void {
    if (!this.#isConnected) return;
    this.#isConnected = false;
    this.#execution.close();
  }

  async #signal(): Promise<boolean> {
    const processId = announcedProcessId(this.#firstOutput);
    const command = processId && this.#shell.hangUp?.(processId);
    // An exec goes by name, and in a namesake that process id is another program's.
    if (!command || !(await this.#container.isSameRun()) || !this.#isConnected) return false;
    return (await runBriefly(this.#container, command))?.code === 0;
  }

  async #typeExit(): Promise<void> {
    for (const key of [CTRL_C, CTRL_D]) {
      void this.write(key);
      await pause(KEY_PAUSE_MS);
    }
  }
}
