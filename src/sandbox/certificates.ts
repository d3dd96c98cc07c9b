import "reflect-metadata";
import { KeyObject, webcrypto } from "node:crypto";
import { isIP } from "node:net";
import * as x509 from "@peculiar/x509";

/** Both in PEM. */
export interface KeyPair {
  cert: string;
  key: string;
}

export interface Subject {
  name: string;
  groups?: string[];
  /** Names and addresses that it serves. With none, it is a client. */
  hosts?: string[];
}

export interface Authority extends KeyPair {
  issue(subject: Subject): Promise<KeyPair>;
}

const ALGORITHM = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
const HOUR_MS = 3_600_000;

const generateKeys = () => webcrypto.subtle.generateKey(ALGORITHM, true, ["sign", "verify"]);
const toPem = (key: webcrypto.CryptoKey) => KeyObject.from(key).export({ type: "pkcs8", format: "pem" }).toString();
const validity = () => ({
  notBefore: new Date(Date.now() - HOUR_MS),
  notAfter: new Date(Date.now() + 365 * 24 * HOUR_MS),
});

export async function createAuthority(name: string): Promise<Authority> {
  const keys = await generateKeys();
  const root = await x509.X509CertificateGenerator.createSelfSigned({
    name: [{ CN: [name] }],
    keys,
    signingAlgorithm: ALGORITHM,
    ...validity(),
    extensions: [
      new x509.BasicConstraintsExtension(true, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign | x509.KeyUsageFlags.digitalSignature, true),
      await x509.SubjectKeyIdentifierExtension.create(keys.publicKey),
    ],
  });

  async function issue({ name, groups = [], hosts }: Subject): Promise<KeyPair> {
    const { publicKey, privateKey } = await generateKeys();
    const alternativeNames = hosts?.map((value) => ({ type: isIP(value) ? x509.IP : x509.DNS, value }) as const);
    const certificate = await x509.X509CertificateGenerator.create({
      subject: [...groups.map((group) => ({ O: [group] })), { CN: [name] }],
      issuer: root.subjectName,
      publicKey,
      signingKey: keys.privateKey,
      signingAlgorithm: ALGORITHM,
      ...validity(),
      extensions: [
        new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
        new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage[hosts ? "serverAuth" : "clientAuth"]]),
        await x509.AuthorityKeyIdentifierExtension.create(keys.publicKey),
        ...(alternativeNames ? [new x509.SubjectAlternativeNameExtension(alternativeNames)] : []),
      ],
    });
    return { cert: `${certificate.toString("pem")}\n`, key: toPem(privateKey) };
  }

  return { cert: `${root.toString("pem")}\n`, key: toPem(keys.privateKey), issue };
}
