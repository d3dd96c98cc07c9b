import { z } from "zod";
import { WORKLOAD_RESOURCES } from "../model/workloads/facts.ts";
import { NamespacesSchema, ObjectNameSchema } from "./common.ts";

/** The pods that meet all of these: a workload's, a node's, a selector's. */
export const PodSelectionSchema = z.object({
  namespaces: NamespacesSchema.optional(),
  controlledBy: z.object({ resource: z.enum(WORKLOAD_RESOURCES), uid: z.string().max(128) }).optional(),
  node: ObjectNameSchema.optional(),
  labelSelector: z.string().max(4096).optional(),
});
export type PodSelection = z.infer<typeof PodSelectionSchema>;
