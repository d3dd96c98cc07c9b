import { sharedDir } from "./project.mjs";

/** A Vitest reporter for CI, where a skipped test would pass for a good one. */
export class SkipGuard {
  onTestRunEnd(modules) {
    const excused = (module) => module.project.name === "conformance" && !sharedDir();
    const skipped = modules
      // The tests after a failed hook are reported as skipped, and the run has failed already.
      .filter((module) => !excused(module) && module.state() !== "failed")
      .flatMap((module) => [...module.children.allTests("skipped")]);
    if (skipped.length === 0) return;
    const names = skipped.map((test) => `  ${test.module.relativeModuleId} > ${test.fullName}`);
    console.error(`With CI=true no test may be skipped, and these were:\n${names.join("\n")}`);
    process.exitCode = 1;
  }
}
