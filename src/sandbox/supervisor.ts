import { spawn, type ChildProcess } from "node:child_process";
import { closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { messageOf } from "../model/errors.ts";
import { SYSTEM_PATH, type ScratchFolder } from "./scratch-folder.ts";

export interface Daemon {
  process: ChildProcess;
  stop(): Promise<void>;
}

/**
 * Becomes the program, and leaves a shell beside it that kills their process group when descriptor 3 closes. So no
 * program outlives this process, and no process id is remembered that could come to mean another.
 */
const TETHER = `(read _ <&3; kill -s KILL 0) 5<&- & exec "$@" 3<&-`;

const POLL_MS = 100;

/** Runs a sandbox's programs in its folder, each with a log of its own, and notices when one dies. */
export class Supervisor {
  readonly #folder: ScratchFolder;
  readonly #daemons = new Set<Daemon>();
  readonly #crash = new AbortController();

  constructor(folder: ScratchFolder) {
    this.#folder = folder;
  }

  /** Aborts, with an error that quotes its log, when a program ends without being asked to. */
  get crashed(): AbortSignal {
    return this.#crash.signal;
  }

  start(name: string, command: string[], options: { ipc?: boolean } = {}): Daemon {
    const log = openSync(this.#logFile(name), "a");
    const child = spawn("/bin/sh", ["-c", TETHER, name, ...command], {
      cwd: this.#folder.path,
      // The user's proxy, ETCD_* and NODE_OPTIONS variables are not meant for these programs.
      env: { PATH: `${process.env.PATH ?? ""}:${SYSTEM_PATH}`, HOME: this.#folder.path },
      stdio: ["ignore", log, log, "pipe", this.#folder.hold, options.ipc ? "ipc" : "ignore"],
      detached: true,
    });
    closeSync(log);

    const cutTether = () => child.stdio[3]?.destroy();
    const ended = new Promise<string>((resolve) => {
      child.on("error", (error) => resolve(error.message));
      child.on("exit", (code, signal) => resolve(signal ?? `exit code ${code}`));
    }).then((how) => {
      cutTether();
      if (this.#daemons.delete(daemon)) this.#crash.abort(new Error(`${name} stopped (${how}).${this.#tail(name)}`));
    });
    const daemon: Daemon = {
      process: child,
      stop: () => {
        this.#daemons.delete(daemon);
        cutTether();
        return ended;
      },
    };
    this.#daemons.add(daemon);
    return daemon;
  }

  /** Polls until `isReady` is true; a throw counts as "not yet". `name` is the program to blame at the deadline. */
  async waitFor(
    name: string,
    isReady: (signal: AbortSignal) => boolean | Promise<boolean>,
    options: { signal?: AbortSignal; timeoutMs?: number } = {},
  ): Promise<void> {
    const { timeoutMs = 120_000 } = options;
    const deadlineMs = performance.now() + timeoutMs;
    let lastError = "";
    while (performance.now() < deadlineMs) {
      options.signal?.throwIfAborted();
      this.crashed.throwIfAborted();
      try {
        if (await isReady(AbortSignal.timeout(5000))) return;
      } catch (error) {
        lastError = ` Last check: ${messageOf(error)}`;
      }
      await delay(POLL_MS);
    }
    throw new Error(`${name} was not ready after ${timeoutMs / 1000} s.${lastError}${this.#tail(name)}`);
  }

  async stopAll(): Promise<void> {
    await Promise.all([...this.#daemons].map((daemon) => daemon.stop()));
  }

  #logFile(name: string): string {
    return join(this.#folder.path, `${name}.log`);
  }

  #tail(name: string): string {
    try {
      const lines = readFileSync(this.#logFile(name), "utf8").trimEnd().split("\n").slice(-5);
      return lines[0] ? ` Its log ends:\n${lines.map((line) => `  ${line.slice(0, 400)}`).join("\n")}` : "";
    } catch {
      return "";
    }
  }
}
