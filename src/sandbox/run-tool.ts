import { spawn } from "node:child_process";
import { once } from "node:events";
import { basename } from "node:path";
import type { Writable } from "node:stream";

export interface ToolOptions {
  env?: NodeJS.ProcessEnv;
  /** The `hold` of a scratch folder that it writes to. */
  hold?: Writable;
  signal?: AbortSignal | undefined;
}

/** Runs a short-lived program and returns its output. A failure quotes the last lines that it printed. */
export async function runTool([program = "", ...args]: string[], options: ToolOptions = {}): Promise<string> {
  const { env, signal, hold = "ignore" } = options;
  const child = spawn(program, args, { env, signal, stdio: ["ignore", "pipe", "pipe", hold] });
  let output = "";
  let errors = "";
  child.stdout?.setEncoding("utf8").on("data", (text: string) => (output += text));
  child.stderr?.setEncoding("utf8").on("data", (text: string) => (errors += text));
  await once(child, "close");
  if (child.exitCode === 0) return output;
  const said = (errors.trim() || output.trim()).split("\n").slice(-5).join("\n");
  throw new Error(`${basename(program)} failed (${child.signalCode ?? `exit code ${child.exitCode}`}): ${said}`);
}
