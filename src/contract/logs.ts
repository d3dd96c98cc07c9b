import { z } from "zod";
import type { Problem } from "../model/errors.ts";
import { NamespaceNameSchema, ObjectNameSchema } from "./common.ts";
import { PodSelectionSchema } from "./pod-selection.ts";

export const MAX_TAIL_LINES = 100_000;
export const MAX_SINCE_SECONDS = 365 * 24 * 3600;

export const LogQuerySchema = z.object({
  namespace: NamespaceNameSchema,
  name: ObjectNameSchema,
  container: ObjectNameSchema.optional(),
  previous: z.boolean().optional(),
  follow: z.boolean().optional(),
  tailLines: z.int().min(0).max(MAX_TAIL_LINES).optional(),
  sinceSeconds: z.int().min(1).max(MAX_SINCE_SECONDS).optional(),
});
export type LogQuery = z.infer<typeof LogQuerySchema>;

export interface LogLine {
  /** RFC 3339, from the kubelet. Empty on the continuation of a line that was too long to be one. */
  time: string;
  text: string;
}

export interface LogBatch {
  /** The stream starts over, as after a reconnect: drop the lines held so far. */
  first: boolean;
  lines: LogLine[];
  /** waiting: nothing is running to follow just now, and `note` says why; lines resume by themselves. */
  state: "streaming" | "waiting" | "ended";
  note: string;
}

export const MergedLogQuerySchema = PodSelectionSchema.extend({
  /** Only the containers of this name. */
  container: LogQuerySchema.shape.container,
  /** Shared among the containers that are there at the start. */
  tailLines: z.int().min(0).max(MAX_TAIL_LINES),
  sinceSeconds: LogQuerySchema.shape.sinceSeconds,
});
export type MergedLogQuery = z.infer<typeof MergedLogQuerySchema>;

/** One container's part in a merged log. */
export interface LogStream extends Pick<LogBatch, "state" | "note"> {
  id: number;
  namespace: string;
  pod: string;
  container: string;
  /** Why it cannot be read just now. It is tried again. */
  problem?: Problem;
}

export interface MergedLogLine extends LogLine {
  /** Its `id` among the batch's `streams`. */
  stream: number;
}

export interface MergedLogBatch extends LogBatch {
  /** In order of time, which is in UTC. A later batch can have earlier lines, from a stream that lags. */
  lines: MergedLogLine[];
  /** Those that are followed or failing, and those that end with this batch. */
  streams: LogStream[];
  /** The names that `container` can take. */
  containers: string[];
  /** How many pods match. */
  pods: number;
  /** How many of them are left out, wholly or in part, because of `maxStreams`. */
  omittedPods: number;
  maxStreams: number;
  /** Why pods may be missing, or late to join. */
  incomplete?: string;
}
