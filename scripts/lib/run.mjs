import { spawnSync } from "node:child_process";
import { root } from "./project.mjs";

/** On standard error, like all of the set-up's output: standard output is the console's URL, or the test report. */
export const say = (message) => console.error(`[quarterdeck] ${message}`);

export function fail(message) {
  say(message);
  process.exit(1);
}

/** Runs a step of the set-up in the checkout, with its output shown. True if it succeeded. */
export function run(program, args, env = {}) {
  const result = spawnSync(program, args, { cwd: root, env: { ...process.env, ...env }, stdio: ["ignore", 2, 2] });
  if (result.error) say(`${program} could not be run: ${result.error.message}`);
  return result.status === 0;
}
