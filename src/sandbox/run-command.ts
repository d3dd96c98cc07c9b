import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { delimiter, dirname } from "node:path";
import type { Writable } from "node:stream";
import type { Sandbox } from "./sandbox.ts";

export interface RunningCommand {
  kill(signal: NodeJS.Signals): void;
  /** As a shell reports it: 128 plus the number of a fatal signal, 127 for a command that was not found. */
  exitCode: Promise<number>;
}

/**
 * Becomes the command, which so keeps the terminal. A shell that is not its child kills it if descriptor 3 closes
 * before a line has come, which means that this process was killed.
 */
const TETHER = `( (trap '' HUP INT TERM; read _ <&3 || kill -s KILL $$) <&- >&- 2>&- & ); exec "$@" 3<&-`;

export const exitCodeOfSignal = (signal: NodeJS.Signals): number => 128 + constants.signals[signal];

/** Runs the user's command in the sandbox's network, with KUBECONFIG set and kubectl on PATH. */
export function runCommand(sandbox: Sandbox, command: string[]): RunningCommand {
  const PATH = [dirname(sandbox.kubectl), process.env.PATH].filter(Boolean).join(delimiter);
  const [program = "", ...args] = sandbox.inNetwork(["/bin/sh", "-c", TETHER, "quarterdeck", ...command]);
  const child = spawn(program, args, {
    env: { ...process.env, PATH, KUBECONFIG: sandbox.kubeconfig },
    stdio: ["inherit", "inherit", "inherit", "pipe"],
  });
  const tether = (child.stdio[3] as Writable).on("error", () => {});
  return {
    kill: (signal) => void child.kill(signal),
    exitCode: once(child, "exit").then(() => {
      tether.end("\n");
      return child.signalCode ? exitCodeOfSignal(child.signalCode) : (child.exitCode ?? 1);
    }),
  };
}
