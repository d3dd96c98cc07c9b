import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";

export interface KubeconfigOptions {
  /** `--kubeconfig`: this file alone, which must exist. */
  path?: string;
  /** `process.env` when absent. */
  env?: NodeJS.ProcessEnv;
  /** Where a pod's credentials are mounted, if not in the usual place. */
  serviceAccountDir?: string;
}

/** The files to merge, whether or not they exist. The first to define something wins. */
export function kubeconfigPaths({ path, env = process.env }: KubeconfigOptions): string[] {
  if (path) return [resolve(path)];
  if (!env.KUBECONFIG) return [join(env.HOME || homedir(), ".kube", "config")];
  const listed = env.KUBECONFIG.split(delimiter).filter((entry) => entry !== "");
  return [...new Set(listed.map((entry) => resolve(entry)))];
}
