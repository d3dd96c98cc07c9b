import { StatusError } from "../../model/errors.ts";

/** A file is named rather than read, so that the connection can follow it as it rotates. */
export type Pem = { file: string } | { text: string };

export interface ExecConfig {
  apiVersion: string;
  command: string;
  args: string[];
  env: Record<string, string>;
  interactiveMode: "Never" | "IfAvailable" | "Always";
  installHint?: string;
  /** The `spec.cluster` to tell the plugin, less the certificate authority. Present with `provideClusterInfo`. */
  cluster?: Record<string, unknown>;
}

export type Authentication =
  | { type: "token"; token: string }
  | { type: "tokenFile"; file: string; fallbackToken?: string }
  | { type: "oidc"; idToken: string }
  | { type: "basic"; username: string; password: string }
  | { type: "exec"; exec: ExecConfig };

export interface Impersonation {
  user: string;
  uid?: string;
  groups: string[];
  extra: Record<string, string[]>;
}

/** All that a connection needs, as plain data that can be compared. It holds credentials: never log it. */
export interface ResolvedContext {
  name: string;
  /** With a scheme and perhaps a path, but no user, password, query or final slash. */
  server: string;
  namespace: string | undefined;
  /** The server's identity is not checked: plain HTTP, or `insecure-skip-tls-verify`. */
  insecure: boolean;
  certificateAuthority?: Pem;
  tlsServerName?: string;
  /** From `proxy-url` or the environment. It may hold the proxy's password. */
  proxyUrl?: string;
  disableCompression?: boolean;
  clientCertificate?: { certificate: Pem; key: Pem };
  authentication?: Authentication;
  impersonation?: Impersonation;
}

export function badKubeconfig(message: string): StatusError {
  return new StatusError(503, "BadKubeconfig", message);
}
