import type { ContainerAddress } from "../../contract/terminal.ts";
import {
  INPUT_WINDOW_BYTES,
  OUTPUT_WINDOW_BYTES,
  type TerminalEnd,
  type TerminalServerMessage,
  type TerminalSize,
} from "../../contract/terminal-socket.ts";
import type { Execution } from "../../kube/exec.ts";
import { badRequest, StatusError, toProblem } from "../../model/errors.ts";
import type { Inquiry } from "../inquiry.ts";
import { findContainer, keepStart, runBriefly, type Container } from "./container.ts";
import { announcedProcessId, findShell, type Shell } from "./shells.ts";
import { recheck } from "./stream-rights.ts";

export const MAX_TERMINALS = 64;
const CTRL_C_THEN_CTRL_D = Buffer.of(3, 4);

/** The user's end of a terminal. */
export interface Screen {
  show(bytes: Buffer): void;
  tell(message: TerminalServerMessage): void;
  close(): void;
}

interface Remote {
  container: Container;
  shell: Shell;
  execution: Execution;
  firstOutput: string;
}

/** One shell in a container, from the search for it to its end. */
export class Terminal {
  readonly #screen: Screen;
  readonly #ended = new AbortController();
  /** While the shell runs, as far as we know. */
  #remote: Remote | undefined;
  #size: TerminalSize | undefined;
  #isResizing = false;
  #unshownBytes = 0;
  #unwrittenBytes = 0;
  #resumeOutput: (() => void) | undefined;

  constructor(screen: Screen) {
    this.#screen = screen;
  }

  /** Never rejects: the screen is told how it ended. */
  async run(opening: Promise<Inquiry>, address: ContainerAddress): Promise<void> {
    let leave: (() => void) | undefined;
    try {
      const inquiry = await opening;
      leave = inquiry.cluster.attached(Terminals).admit(this);
      await this.#relayOutput(await this.#start(inquiry, address));
    } catch (error) {
      this.abort(error);
    } finally {
      leave?.();
    }
  }

  write(bytes: Buffer): void {
    const execution = this.#remote?.execution;
    if (!execution) return this.abort(badRequest("Input was sent before the shell had started."));
    this.#unwrittenBytes += bytes.length;
    if (this.#unwrittenBytes > INPUT_WINDOW_BYTES) {
      return this.abort(badRequest(`More than ${INPUT_WINDOW_BYTES} bytes of input were sent unacknowledged.`));
    }
    void execution.write(bytes).then(() => {
      this.#unwrittenBytes -= bytes.length;
      this.#screen.tell({ type: "ack", bytes: bytes.length });
    });
  }

  resize(size: TerminalSize): void {
    this.#size = size;
    void this.#sendSize();
  }

  acknowledge(bytes: number): void {
    this.#unshownBytes = Math.max(0, this.#unshownBytes - bytes);
    if (this.#unshownBytes < OUTPUT_WINDOW_BYTES) this.#resumeOutput?.();
  }

  /** The user has gone. Kubernetes would leave the shell running for as long as the container, so it is sent SIGHUP. */
  async hangUp(): Promise<void> {
    if (this.#ended.signal.aborted) return;
    this.#ended.abort();
    const remote = this.#remote;
    const processId = remote && announcedProcessId(remote.firstOutput);
    const command = processId && remote.shell.hangUp?.(processId);
    const outcome = command ? await runBriefly(remote.container, command).catch(() => undefined) : undefined;
    this.#disconnect({ byKeys: outcome?.code !== 0 });
  }

  /** Ends it without another request, for which there may be no right or no connection. */
  abort(reason: unknown): void {
    this.#finish({ type: "error", problem: toProblem(reason) });
    this.#disconnect({ byKeys: true });
  }

  async #start(inquiry: Inquiry, address: ContainerAddress): Promise<Remote> {
    const { signal } = this.#ended;
    const container = await findContainer(inquiry, address);
    const shell = await findShell(container, signal);
    // Without the signal: once started, a shell is to be ended, and not only cut off.
    const execution = await container.exec({ command: shell.start, tty: true });
    this.#remote = { container, shell, execution, firstOutput: "" };
    signal.throwIfAborted();
    const everyMs = inquiry.settings.timing.recheckMs;
    recheck(container.requireRights, { everyMs, signal, onFailure: (error) => this.abort(error) });
    void this.#sendSize();
    this.#screen.tell({ type: "started", shell: shell.name });
    return this.#remote;
  }

  async #relayOutput(remote: Remote): Promise<void> {
    for await (const event of remote.execution.events) {
      if (event.type === "exit") {
        this.#remote = undefined;
        return this.#finish(event);
      }
      if (this.#ended.signal.aborted) continue;
      remote.firstOutput = keepStart(remote.firstOutput, event.bytes);
      this.#unshownBytes += event.bytes.length;
      this.#screen.show(event.bytes);
      if (this.#unshownBytes >= OUTPUT_WINDOW_BYTES) await new Promise<void>((resume) => (this.#resumeOutput = resume));
    }
  }

  /** One at a time and only the latest, so that sizes cannot pile up behind input that is not being read. */
  async #sendSize(): Promise<void> {
    if (this.#isResizing) return;
    this.#isResizing = true;
    while (this.#size && this.#remote) {
      const size = this.#size;
      this.#size = undefined;
      await this.#remote.execution.resize(size);
    }
    this.#isResizing = false;
  }

  #finish(end: TerminalEnd): void {
    if (this.#ended.signal.aborted) return;
    this.#ended.abort();
    this.#screen.tell(end);
    this.#screen.close();
  }

  #disconnect({ byKeys }: { byKeys: boolean }): void {
    if (byKeys) void this.#remote?.execution.write(CTRL_C_THEN_CTRL_D);
    this.#remote?.execution.close();
    this.#remote = undefined;
    this.#resumeOutput?.();
  }
}

/** The open terminals of one cluster. */
class Terminals {
  readonly #open = new Set<Terminal>();

  /** Returns the way to leave. */
  admit(terminal: Terminal): () => void {
    if (this.#open.size >= MAX_TERMINALS) {
      throw new StatusError(429, "TooManyRequests", `${MAX_TERMINALS} terminals are open. End one of them first.`);
    }
    this.#open.add(terminal);
    return () => this.#open.delete(terminal);
  }

  stop(): void {
    const message = "The console has disconnected from this cluster: it is stopping, or the kubeconfig has changed.";
    for (const terminal of this.#open) terminal.abort(new StatusError(503, "Unreachable", message));
  }
}
