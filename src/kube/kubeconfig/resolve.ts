import type { ResolvedContext } from "./context.ts";
import { EntryReader } from "./entry.ts";
import type { Entry, KubeconfigFile } from "./file.ts";
import { parseProxy, proxyFromEnvironment } from "./proxy-variables.ts";
import type { ClusterFields, ContextFields } from "./schema.ts";
import { formatServer, parseServer, userOf } from "./server-url.ts";
import { resolveCredentials, resolveImpersonation } from "./user.ts";

/** Checks only what this context uses, so that a fault elsewhere in the kubeconfig does not affect it. */
export function resolveContext(
  entry: Entry<ContextFields>,
  { clusters, users }: KubeconfigFile,
  env: NodeJS.ProcessEnv,
): ResolvedContext {
  const context = new EntryReader("context", entry);
  function follow<Fields>(kind: "cluster" | "user", entries: Map<string, Entry<Fields>>) {
    const name = context.fields[kind];
    const found = entries.get(name ?? "");
    if (name && !found) throw context.error(`names the ${kind} "${name}", which is not defined.`);
    return found && new EntryReader(kind, found);
  }
  const cluster = follow("cluster", clusters);
  if (!cluster) throw context.error("names no cluster.");
  const user = follow("user", users);

  if (!cluster.fields.server) throw cluster.error("has no server.");
  const server = parseServer(cluster.fields.server);
  if (!server) throw cluster.error("has a server that is not a URL such as https://host:6443.");
  const userInUrl = userOf(server);
  const plain: ResolvedContext = {
    name: entry.name,
    server: formatServer(server),
    namespace: context.fields.namespace,
    insecure: true,
    proxyUrl: resolveProxy(cluster) ?? proxyFromEnvironment(server, env),
    disableCompression: cluster.fields["disable-compression"] ?? false,
    authentication: userInUrl && { type: "basic", ...userInUrl },
    impersonation: user && resolveImpersonation(user),
  };
  // Like kubectl, keep the user's credentials off a connection that anyone could read.
  if (server.protocol === "http:") return plain;

  const credentials = user && resolveCredentials(user, cluster.fields);
  return {
    ...plain,
    ...resolveTrust(cluster),
    clientCertificate: credentials?.clientCertificate,
    // A user and password in the server's URL come first, as they do in kubectl.
    authentication: plain.authentication ?? credentials?.authentication,
  };
}

function resolveProxy(cluster: EntryReader<ClusterFields>): string | undefined {
  const written = cluster.fields["proxy-url"];
  const url = written && parseProxy(written);
  if (written && !url) throw cluster.error("has a proxy-url that is not an http, https or socks5 URL.");
  return url;
}

function resolveTrust(cluster: EntryReader<ClusterFields>) {
  const insecure = cluster.fields["insecure-skip-tls-verify"] ?? false;
  const certificateAuthority = cluster.pem("certificate-authority");
  if (insecure && certificateAuthority) {
    throw cluster.error("has both a certificate authority and insecure-skip-tls-verify. Remove one.");
  }
  return { insecure, certificateAuthority, tlsServerName: cluster.fields["tls-server-name"] };
}
