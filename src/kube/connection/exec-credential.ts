import { z } from "zod";
import { stringifyJson } from "../../model/json.ts";
import { readYaml } from "../../model/yaml/read.ts";
import type { ExecConfig } from "../kubeconfig/context.ts";
import { bearer, type Credential } from "./credential.ts";
import { keyPairProblem } from "./key-pair.ts";

const text = z.string().nullish();
const execCredentialSchema = z.object({
  apiVersion: text,
  kind: z.literal("ExecCredential").optional(),
  status: z
    .object({ token: text, clientCertificateData: text, clientKeyData: text, expirationTimestamp: text })
    .nullish(),
});

export interface IssuedCredential {
  credential: Credential;
  expiresAtMs: number;
}

/** The value of KUBERNETES_EXEC_INFO. */
export function execInfo({ apiVersion, cluster }: ExecConfig, interactive: boolean, authority?: string): string {
  const authorityData = authority && Buffer.from(authority).toString("base64");
  const spec = { cluster: cluster && { ...cluster, "certificate-authority-data": authorityData }, interactive };
  return stringifyJson({ kind: "ExecCredential", apiVersion, spec });
}

/** A problem completes a sentence that starts with the plugin's name. It never quotes the output, which is secret. */
export function parseExecCredential(config: ExecConfig, stdout: string): IssuedCredential | { problem: string } {
  let printed: z.infer<typeof execCredentialSchema>;
  try {
    // kubectl accepts YAML here as well as JSON.
    printed = execCredentialSchema.parse(readYaml(stdout).documents[0]?.value);
  } catch {
    return { problem: "did not print an ExecCredential. Run it in a terminal to see what it prints." };
  }
  if (printed.apiVersion && printed.apiVersion !== config.apiVersion) {
    return { problem: `answered in ${printed.apiVersion}, but the kubeconfig says ${config.apiVersion}.` };
  }

  const { token, clientCertificateData: cert, clientKeyData: key, expirationTimestamp } = printed.status ?? {};
  if (!token && !cert && !key) return { problem: "gave neither a token nor a client certificate." };
  const keyPair = cert || key ? { cert: cert ?? "", key: key ?? "" } : undefined;
  const unusable = keyPair && keyPairProblem(keyPair);
  if (unusable) return { problem: `gave an unusable credential: ${unusable}.` };
  const expiresAtMs = expirationTimestamp ? Date.parse(expirationTimestamp) : Infinity;
  if (Number.isNaN(expiresAtMs)) return { problem: "gave an expirationTimestamp that is not a time." };
  return { credential: { authorization: token ? bearer(token) : undefined, keyPair }, expiresAtMs };
}
