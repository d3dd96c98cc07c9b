import { z } from "zod";
import type { Verdict } from "../model/health/verdict.ts";
import type { KubeObject } from "../model/object.ts";
import { ColumnSchema, RowSchema, SkippedKindSchema } from "./list.ts";

/** One object as its page shows it. A Secret's values are masked (see `model/secret.ts`). */
export interface ObjectDetail {
  object: KubeObject;
  verdict: Verdict;
  /** The object's line of `kubectl get -o wide`. */
  columns: z.infer<typeof ColumnSchema>[];
  cells: z.infer<typeof RowSchema>["cells"];
}

export const MAX_OWNED_ROWS_PER_KIND = 100;

export const OwnedObjectsSchema = z.object({
  groups: z
    .array(z.object({ resource: z.string(), columns: z.array(ColumnSchema), rows: z.array(RowSchema), total: z.int() }))
    .describe("What the object owns, directly or through others, by kind; the least healthy rows first"),
  searched: z.array(z.string()).describe("The kinds that were looked at; no others were"),
  skipped: z.array(SkippedKindSchema),
  synced: z.boolean(),
});
export type OwnedObjects = z.infer<typeof OwnedObjectsSchema>;

export const DeleteOptionsSchema = z.object({
  uid: z.string().max(128).optional().describe("Refuse with 409 if the name now belongs to another object"),
  force: z.stringbool().optional().describe("With no grace period: a pod goes without waiting for its node"),
  propagation: z.enum(["Background", "Foreground", "Orphan"]).optional().describe("Background by default"),
});
export type DeleteOptions = z.infer<typeof DeleteOptionsSchema>;
