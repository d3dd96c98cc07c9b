// Starts the one sandbox that the cluster, browser and conformance tests share.
//
// For quick iterations, keep one running instead. Start `quarterdeck sandbox --demo`, and set
// QUARTERDECK_TEST_CLUSTER to the folder of the kubeconfig that it prints:
//
//   QUARTERDECK_TEST_CLUSTER=/tmp/quarterdeck-sandbox-AbC123 npx vitest run test/cluster/lists.test.ts
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { startSandbox } from "../../src/sandbox/sandbox.ts";

declare module "vitest" {
  interface ProvidedContext {
    sandboxDir: string;
  }
}

// Each project loads this module anew, in the same process.
const shared = ((globalThis as Record<symbol, unknown>)[Symbol.for("quarterdeck.sandbox")] ??= {}) as {
  sandbox?: ReturnType<typeof startSandbox>;
};

export default async function setup(project: TestProject) {
  const running = process.env.QUARTERDECK_TEST_CLUSTER;
  if (running) {
    if (!existsSync(join(running, "admin.kubeconfig"))) {
      throw new Error(`QUARTERDECK_TEST_CLUSTER is ${running}, which is not the folder of a running sandbox.`);
    }
    project.provide("sandboxDir", running);
    return undefined;
  }
  shared.sandbox ??= startSandbox({ demo: true, onProgress: (message) => console.error(`[sandbox] ${message}`) });
  const sandbox = await shared.sandbox;
  project.provide("sandboxDir", sandbox.dir);
  return sandbox.stop;
}
