import { readFileSync } from "node:fs";
import { rootCertificates } from "node:tls";

/** Where Debian, Red Hat, SUSE, and Alpine or macOS keep theirs. */
const BUNDLES = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/ca-bundle.pem",
  "/etc/ssl/cert.pem",
];

/**
 * Whom to trust when a kubeconfig names no authority. kubectl trusts the system's, which is where a company installs
 * its own; Node knows only those that it was built with.
 */
export function systemAuthorities({ SSL_CERT_FILE, NODE_EXTRA_CA_CERTS } = process.env): string[] {
  return [...(SSL_CERT_FILE ? [SSL_CERT_FILE] : BUNDLES), NODE_EXTRA_CA_CERTS]
    .flatMap(readIfThere)
    .concat(rootCertificates);
}

function readIfThere(path: string | undefined): string[] {
  try {
    return path ? [readFileSync(path, "utf8")] : [];
  } catch {
    return [];
  }
}
