import { isInteger, parse, stringify } from "lossless-json";

// Kubernetes has 64-bit integers, which JSON.parse would round. The exact parser is slow, so it only runs on a match.
const LONG_INTEGER = /[:,[]\s*-?\d{16,}\s*[,}\]]/;

function exactNumber(text: string): number | bigint {
  const value = Number(text);
  return isInteger(text) && !Number.isSafeInteger(value) ? BigInt(text) : value;
}

/** JSON.parse, except that an integer past 2^53 becomes a bigint. */
export function parseJson(text: string): unknown {
  return LONG_INTEGER.test(text) ? parse(text, null, exactNumber) : JSON.parse(text);
}

/** JSON.stringify, except that a bigint is written as its digits. */
export function stringifyJson(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch {
    return stringify(value) ?? "null";
  }
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
