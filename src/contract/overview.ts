import { z } from "zod";
import { HealthSchema, ProblemSchema } from "./common.ts";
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
  unread: z
    .array(z.object({ namespace: z.string(), resources: z.array(z.string()) }))
    .describe(
      "Where counts are partial: kinds that the user may list in some of the namespaces in question, but not these",
    ),
  skipped: z.array(SkippedKindSchema),
  freshness: FreshnessSchema,
  problem: ProblemSchema.optional().describe("Why it is stale"),
});
export type Overview = z.infer<typeof OverviewSchema>;
