import { z } from "zod";

export const DrainConsentSchema = z.strictObject({
  force: z.boolean().optional().describe("Evict pods that no controller will replace"),
  deleteEmptyDirData: z.boolean().optional().describe("Evict pods whose emptyDir volumes go with them"),
});
export type DrainConsent = z.infer<typeof DrainConsentSchema>;

export const PlannedPodSchema = z.object({
  namespace: z.string(),
  name: z.string(),
  uid: z.string(),
  stays: z.enum(["daemonSet", "mirror"]).optional().describe("Why it is not evicted"),
  needs: z.array(DrainConsentSchema.keyof()).describe("The consent that its eviction takes"),
  budgets: z
    .array(z.object({ name: z.string(), disruptionsAllowed: z.int() }))
    .describe("The disruption budgets that cover it, as far as the user may list them"),
});
export type PlannedPod = z.infer<typeof PlannedPodSchema>;

export const DrainPlanSchema = z.object({ pods: z.array(PlannedPodSchema) });
export type DrainPlan = z.infer<typeof DrainPlanSchema>;

export const EvictionSchema = PlannedPodSchema.extend({
  state: z
    .enum(["waiting", "blocked", "terminating", "gone", "failed"])
    .describe("blocked: refused for now, and tried again; failed: not tried again"),
  message: z.string(),
});
export type Eviction = z.infer<typeof EvictionSchema>;

export const DrainStateSchema = z.object({
  nodeUid: z.string(),
  phase: z.enum(["draining", "drained", "incomplete", "cancelled"]),
  started: z.string(),
  evictions: z.array(EvictionSchema),
  staying: z.int().describe("How many DaemonSet and mirror pods are left alone"),
  message: z.string().describe("What went wrong, where that concerns no one pod"),
});
export type DrainState = z.infer<typeof DrainStateSchema>;

export const LatestDrainSchema = z.object({ drain: DrainStateSchema.optional() });
export type LatestDrain = z.infer<typeof LatestDrainSchema>;
