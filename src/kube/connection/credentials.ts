import { StatusError } from "../../model/errors.ts";
import type { Authentication, ResolvedContext } from "../kubeconfig/context.ts";
import { basic, bearer, type Credential, type CredentialSource } from "./credential.ts";
import { ExecPlugin, type ExecPluginOptions } from "./exec-plugin.ts";
import { keyPairReader, parseCertificate } from "./key-pair.ts";
import { rotatingFile } from "./rotating-file.ts";

const ADVICE: Record<Authentication["type"], string> = {
  token: "The token may have expired or been revoked. Get a new kubeconfig.",
  tokenFile: "The token in the token file may have expired or been revoked.",
  oidc: "The id-token may have expired. Run any kubectl command in this context to refresh it.",
  basic: "Check the username and password.",
  exec: "They came from the exec plugin. Sign in again with its tool, and check that it uses the right account.",
};

export function credentialSource(context: ResolvedContext, options: ExecPluginOptions): CredentialSource {
  const { authentication } = context;
  if (authentication?.type === "exec") return new ExecPlugin(authentication.exec, options);
  const readAuthorization = authorizationReader(authentication);
  const readKeyPair = keyPairReader(context);
  return { get: async () => ({ authorization: await readAuthorization(), keyPair: await readKeyPair() }) };
}

function authorizationReader(
  authentication: Exclude<Authentication, { type: "exec" }> | undefined,
): () => Promise<string> | string | undefined {
  switch (authentication?.type) {
    case undefined:
      return () => undefined;
    case "token":
      return () => bearer(authentication.token);
    case "oidc":
      return () => bearer(authentication.idToken);
    case "basic":
      return () => basic(authentication);
    case "tokenFile": {
      const read = rotatingFile("token file", authentication.file, authentication.fallbackToken);
      return async () => bearer(await read());
    }
  }
}

/** The API server says no more than "Unauthorized", so we add what we know of the credential. */
export function explainUnauthorized(
  context: ResolvedContext,
  credential: Credential,
  answer: StatusError,
): StatusError {
  const said = answer.message === "Unauthorized" ? "" : ` ${answer.message}`;
  const message = `${context.server} did not accept the credentials of the context "${context.name}".`;
  return new StatusError(401, "Unauthorized", `${message} ${adviceFor(context, credential)}${said}`, { cause: answer });
}

function adviceFor({ server, authentication }: ResolvedContext, { keyPair }: Credential): string {
  const validTo = new Date((keyPair && parseCertificate(keyPair.cert)?.validTo) ?? NaN);
  if (validTo.getTime() < Date.now()) return `The client certificate expired at ${validTo.toISOString()}. Renew it.`;
  if (authentication) return ADVICE[authentication.type];
  if (keyPair) return "The client certificate may belong to another cluster. Get a new kubeconfig.";
  return server.startsWith("http:") ? "None are sent over plain HTTP. Use https://." : "It has none. Give it a user.";
}
