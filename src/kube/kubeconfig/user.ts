import { sep } from "node:path";
import type { Authentication, ExecConfig, Impersonation, ResolvedContext } from "./context.ts";
import type { EntryReader } from "./entry.ts";
import type { ClusterFields, UserFields } from "./schema.ts";

type User = EntryReader<UserFields>;

const EXEC_GROUP = "client.authentication.k8s.io";
const EXEC_V1 = `${EXEC_GROUP}/v1`;
const EXEC_V1BETA1 = `${EXEC_GROUP}/v1beta1`;
const INTERACTIVE_MODES = ["Never", "IfAvailable", "Always"] as const;

const REMOVED_PROVIDERS = new Map([
  ["gcp", "Install gke-gcloud-auth-plugin and run `gcloud container clusters get-credentials` again."],
  ["azure", "Install kubelogin and run `kubelogin convert-kubeconfig`."],
  ["openstack", "Use the client-keystone-auth exec plugin."],
]);

export function resolveCredentials(
  user: User,
  cluster: ClusterFields,
): Pick<ResolvedContext, "clientCertificate" | "authentication"> {
  if (user.fields.exec && user.fields["auth-provider"])
    throw user.error("has both exec and auth-provider. Remove one.");
  const exec = resolveExec(user, cluster);
  const clientCertificate = resolveClientCertificate(user);
  const written = resolveWrittenAuthentication(user) ?? resolveAuthProvider(user);
  // kubectl runs a plugin only for a user who has no other credential.
  if (written || clientCertificate || !exec) return { clientCertificate, authentication: written };
  return { authentication: { type: "exec", exec } };
}

export function resolveImpersonation(user: User): Impersonation | undefined {
  const { as, "as-uid": uid, "as-groups": groups, "as-user-extra": extra } = user.fields;
  if (as) return { user: as, uid, groups, extra };
  if (uid || groups.length > 0 || Object.keys(extra).length > 0) {
    throw user.error("has as-uid, as-groups or as-user-extra, but no user to act as. Add `as`.");
  }
  return undefined;
}

function resolveClientCertificate(user: User): ResolvedContext["clientCertificate"] {
  const certificate = user.pem("client-certificate");
  if (!certificate) return undefined;
  const key = user.pem("client-key");
  if (!key) throw user.error("has a client certificate but no key. Add client-key or client-key-data.");
  return { certificate, key };
}

function resolveWrittenAuthentication(user: User): Authentication | undefined {
  const { token, tokenFile, username, password } = user.fields;
  if ((token || tokenFile) && (username || password)) {
    throw user.error("has both a token and a username or password. Remove one.");
  }
  if (tokenFile && token) return { type: "tokenFile", file: user.path(tokenFile), fallbackToken: token };
  if (tokenFile) return { type: "tokenFile", file: user.readablePath("tokenFile", tokenFile) };
  if (token) return { type: "token", token };
  return username ? { type: "basic", username, password: password ?? "" } : undefined;
}

function resolveAuthProvider(user: User): Authentication | undefined {
  const provider = user.fields["auth-provider"];
  if (!provider) return undefined;
  if (provider.name !== "oidc") {
    const advice = REMOVED_PROVIDERS.get(provider.name) ?? "Use an exec plugin.";
    throw user.error(`uses the auth-provider "${provider.name}", which kubectl no longer has. ${advice}`);
  }
  const idToken = provider.config["id-token"];
  if (!idToken) throw user.error("has no id-token yet. Run any kubectl command in this context to get one.");
  return { type: "oidc", idToken };
}

function resolveExec(user: User, cluster: ClusterFields): ExecConfig | undefined {
  const { exec } = user.fields;
  if (!exec) return undefined;
  const { apiVersion, command, args, env, installHint } = exec;
  if (!command) throw user.error("has an exec plugin with no command.");
  if (apiVersion !== EXEC_V1 && apiVersion !== EXEC_V1BETA1) {
    throw user.error(
      `has an exec plugin whose apiVersion is not ${EXEC_V1} or ${EXEC_V1BETA1}. ` +
        "Update the tool that wrote this kubeconfig, and have it write the file again.",
    );
  }
  const mode = exec.interactiveMode ?? (apiVersion === EXEC_V1BETA1 ? "IfAvailable" : undefined);
  const interactiveMode = INTERACTIVE_MODES.find((known) => known === mode);
  if (!interactiveMode)
    throw user.error("has an exec plugin that needs interactiveMode: Never, IfAvailable or Always.");
  if (env.some(({ name }) => name === "")) throw user.error("has an exec plugin with a nameless variable in env.");
  return {
    apiVersion,
    // A bare name is looked up in PATH.
    command: command.includes("/") || command.includes(sep) ? user.path(command) : command,
    args,
    env: Object.fromEntries(env.map(({ name, value }) => [name, value])),
    interactiveMode,
    installHint,
    cluster: exec.provideClusterInfo ? clusterInfo(cluster) : undefined,
  };
}

function clusterInfo(cluster: ClusterFields): Record<string, unknown> {
  return {
    server: cluster.server,
    "tls-server-name": cluster["tls-server-name"],
    "insecure-skip-tls-verify": cluster["insecure-skip-tls-verify"] || undefined,
    "proxy-url": cluster["proxy-url"],
    "disable-compression": cluster["disable-compression"] || undefined,
    config: cluster.extensions.find(({ name }) => name === `${EXEC_GROUP}/exec`)?.extension ?? null,
  };
}
