import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** Where the build goes, and where the tests look for it. */
export const dist = resolve(root, process.env.QUARTERDECK_DIST || "dist");

/** The conformance tests' data, which lies beside the checkout or nowhere. */
export function sharedDir() {
  const folder = join(root, "..", "shared");
  return existsSync(join(folder, "spec")) ? folder : undefined;
}
