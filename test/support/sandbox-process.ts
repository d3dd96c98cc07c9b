import { spawn, type SpawnOptions } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { vi } from "vitest";
import { commandPath } from "./cluster.ts";

export const isLinux = process.platform === "linux";
export const isRoot = process.getuid?.() === 0;

/** Runs the built `quarterdeck sandbox`. `launcher` is the command line up to that word. */
export function spawnSandbox(args: string[], options: SpawnOptions = {}, launcher = [process.execPath, commandPath]) {
  const child = spawn(launcher[0], [...launcher.slice(1), "sandbox", ...args], { ...options, stdio: "pipe" });
  const output = { stdout: "", stderr: "" };
  child.stdout.on("data", (text) => (output.stdout += text));
  child.stderr.on("data", (text) => (output.stderr += text));
  const exitCode = once(child, "close").then(() => child.exitCode);

  /** Waits for the pattern on standard output, and gives its first group. */
  async function printed(pattern: RegExp): Promise<string> {
    await vi.waitUntil(() => pattern.test(output.stdout) || child.exitCode !== null, { timeout: 120_000 });
    const match = pattern.exec(output.stdout);
    if (!match) throw new Error(`The sandbox ended without printing ${pattern}:\n${output.stderr}`);
    return match[1];
  }

  return {
    child,
    output,
    exitCode,
    printed,
    folder: () => printed(/KUBECONFIG=(\S+)\/admin\.kubeconfig/),
    stop() {
      child.kill();
      return exitCode;
    },
  };
}

/** What exists of the sandbox in `dir`. Processes and cgroups are only seen on Linux. */
export function tracesOf(dir: string) {
  const name = basename(dir);
  const list = (folder: string) => (existsSync(folder) ? readdirSync(folder) : []);
  const processes = list("/proc")
    .filter((entry) => /^\d+$/.test(entry))
    .flatMap((pid) => {
      try {
        const read = (file: string) => readFileSync(`/proc/${pid}/${file}`, "utf8");
        const facts = [readlinkSync(`/proc/${pid}/cwd`), read("cmdline"), read("cgroup"), read("environ")];
        return facts.some((fact) => fact.includes(name)) ? [read("comm").trim()] : [];
      } catch {
        // It has ended, or is another user's.
        return [];
      }
    });
  const cgroups = ["", ...list("/sys/fs/cgroup")].map((each) => join("/sys/fs/cgroup", each, name)).filter(existsSync);
  return { folder: existsSync(dir), processes, cgroups };
}

export const NO_TRACES = { folder: false, processes: [], cgroups: [] };
