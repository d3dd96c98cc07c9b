import { z } from "zod";
import { HealthSchema } from "./common.ts";
import { CellSchema, FreshnessSchema, RowSchema, SkippedKindSchema, SubjectSchema } from "./list.ts";

export const OverviewSchema = z.object({
  counts: z.array(
    z.object({
      resource: z.string(),
      total: z.int(),
      byHealth: z.record(HealthSchema, z.int()),
      freshness: FreshnessSchema,
    }),
  ),
  unhealthy: z
    .array(RowSchema.omit({ cells: true, subject: true }).extend({ resource: z.string(), createdMs: z.number() }))
    .describe("Failing objects, then progressing ones; at most 100"),
  unhealthyTotal: z.int(),
  warnings: z
    .array(
      z.object({
        uid: z.string(),
        reason: z.string(),
        message: z.string(),
        count: z.int(),
        lastSeen: CellSchema,
        subject: SubjectSchema,
      }),
    )
    .describe("The newest Warning events; at most 20"),
  visibleNamespaces: z.array(z.string()).optional().describe("Present when the user may not list across the cluster"),
  skipped: z.array(SkippedKindSchema),
  freshness: FreshnessSchema,
});
export type Overview = z.infer<typeof OverviewSchema>;
