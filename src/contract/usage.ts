import { z } from "zod";
import { NamespaceNameSchema, ObjectNameSchema } from "./common.ts";
import { WORKLOAD_RESOURCES } from "../model/workloads/facts.ts";

export const UsageStatusSchema = z.object({
  state: z.enum(["starting", "sampling", "unavailable"]),
  source: z.enum(["metrics.k8s.io", "kubelet"]).optional(),
  message: z.string().describe("Why there is no source, or what the source leaves out; else empty"),
});
export type UsageStatus = z.infer<typeof UsageStatusSchema>;

export const UsageQuerySchema = z.object({
  resource: z.enum(["pods", "nodes", ...WORKLOAD_RESOURCES]),
  namespace: NamespaceNameSchema.optional(),
  name: ObjectNameSchema,
});
export type UsageQuery = z.infer<typeof UsageQuerySchema>;

const MeasuredSchema = z.object({
  current: z.number().optional().describe("Absent without a recent sample"),
  history: z.array(z.object({ atMs: z.number(), value: z.number() })).describe("Up to 15 minutes, oldest first"),
  request: z.number().optional(),
  limit: z.number().optional().describe("Only where every container has one"),
  allocatable: z.number().optional().describe("Of a node"),
});
export type Measured = z.infer<typeof MeasuredSchema>;

export const UsageReportSchema = UsageStatusSchema.extend({
  cpu: MeasuredSchema.describe("In millicores"),
  memory: MeasuredSchema.describe("The working set, in bytes"),
  running: z.int().describe("How many pods, or nodes, should have a sample"),
  sampled: z.int().describe("How many of them have one"),
});
export type UsageReport = z.infer<typeof UsageReportSchema>;
