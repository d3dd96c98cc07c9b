import { z } from "zod";
import { NamespaceNameSchema, ObjectNameSchema } from "./common.ts";

export const MAX_TAIL_LINES = 100_000;

export const LogQuerySchema = z.object({
  namespace: NamespaceNameSchema,
  name: ObjectNameSchema,
  container: ObjectNameSchema.optional(),
  previous: z.boolean().optional(),
  follow: z.boolean().optional(),
  tailLines: z.int().min(0).max(MAX_TAIL_LINES).optional(),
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
