import { StatusError } from "../model/errors.ts";

/** The body of an API server's error, and the object of a watch's ERROR event. */
export interface Status {
  code?: number;
  reason?: string;
  message?: string;
  details?: { name?: string; retryAfterSeconds?: number };
}

export function errorFromStatus(status: Status): StatusError {
  const seconds = status.details?.retryAfterSeconds;
  return new StatusError(status.code ?? 500, status.reason || "Unknown", status.message || "The API server failed.", {
    retryAfterMs: seconds === undefined ? undefined : seconds * 1000,
    objectName: status.details?.name,
  });
}
