import { StatusError } from "../../model/errors.ts";

export interface KeyPair {
  cert: string;
  key: string;
}

/** What one request presents. */
export interface Credential {
  /** The Authorization header. */
  authorization?: string;
  keyPair?: KeyPair;
}

export interface CredentialSource {
  get(): Promise<Credential>;
  /** The API server answered 401 to this credential. */
  reject?(credential: Credential): void;
  /** Ends the pause that follows a failure. */
  retry?(): void;
}

export function credentialsFailed(message: string): StatusError {
  return new StatusError(503, "CredentialsFailed", message);
}

export function bearer(token: string): string {
  const trimmed = token.trim();
  if (/[^\x20-\x7e]/.test(trimmed)) {
    throw credentialsFailed("The token has a line break or another character that cannot be sent. Copy it again.");
  }
  return `Bearer ${trimmed}`;
}

export function basic({ username, password }: { username: string; password: string }): string {
  return `Basic ${Buffer.from(`${username}:${password}`).toString("base64")}`;
}
