import { createPrivateKey, X509Certificate } from "node:crypto";
import type { ResolvedContext } from "../kubeconfig/context.ts";
import { credentialsFailed, type KeyPair } from "./credential.ts";
import { pemReader } from "./rotating-file.ts";

export function parseCertificate(pem: string): X509Certificate | undefined {
  try {
    return new X509Certificate(pem);
  } catch {
    return undefined;
  }
}

/** Why TLS could not use this pair, if it could not. */
export function keyPairProblem({ cert, key }: KeyPair): string | undefined {
  const certificate = parseCertificate(cert);
  if (!certificate) return "the client certificate is not in PEM form";
  try {
    return certificate.checkPrivateKey(createPrivateKey(key)) ? undefined : "the key belongs to another certificate";
  } catch {
    return "the client key is not an unencrypted private key in PEM form";
  }
}

/** The two files are not replaced at the same instant, so the last pair that matched stands until the next does. */
export function keyPairReader({ name, clientCertificate }: ResolvedContext): () => Promise<KeyPair | undefined> {
  if (!clientCertificate) return () => Promise.resolve(undefined);
  const readCertificate = pemReader("client certificate", clientCertificate.certificate);
  const readKey = pemReader("client key", clientCertificate.key);
  let lastGood: KeyPair | undefined;
  return async () => {
    const [cert, key] = await Promise.all([readCertificate(), readKey()]);
    if (cert === lastGood?.cert && key === lastGood.key) return lastGood;
    const problem = keyPairProblem({ cert, key });
    if (!problem) lastGood = { cert, key };
    if (!lastGood) throw credentialsFailed(`The context "${name}" cannot sign in: ${problem}.`);
    return lastGood;
  };
}
