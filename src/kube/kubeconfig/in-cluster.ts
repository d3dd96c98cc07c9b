import { existsSync, readFileSync } from "node:fs";
import { isIPv6 } from "node:net";
import { join } from "node:path";
import type { ResolvedContext } from "./context.ts";
import { proxyFromEnvironment } from "./proxy-variables.ts";
import { formatServer, parseServer } from "./server-url.ts";
import type { KubeconfigOptions } from "./sources.ts";

/** The pod's own service account, or undefined outside a pod and in one that has no token mounted. */
export function inClusterContext({
  env = process.env,
  serviceAccountDir = "/var/run/secrets/kubernetes.io/serviceaccount",
}: KubeconfigOptions): ResolvedContext | undefined {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = env;
  const mounted = (name: string) => (existsSync(join(serviceAccountDir, name)) ? join(serviceAccountDir, name) : "");
  const server = host && port ? parseServer(`https://${isIPv6(host) ? `[${host}]` : host}:${port}`) : undefined;
  const tokenFile = server && mounted("token");
  if (!server || !tokenFile) return undefined;

  const [authorityFile, namespaceFile] = [mounted("ca.crt"), mounted("namespace")];
  return {
    name: "in-cluster",
    server: formatServer(server),
    namespace: env.POD_NAMESPACE || (namespaceFile && readFileSync(namespaceFile, "utf8").trim()) || undefined,
    insecure: false,
    certificateAuthority: authorityFile ? { file: authorityFile } : undefined,
    proxyUrl: proxyFromEnvironment(server, env),
    authentication: { type: "tokenFile", file: tokenFile },
  };
}
