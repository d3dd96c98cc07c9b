import { z } from "zod";
import { EventListSchema, images, listMeta, MetaSchema, number, text } from "./common.ts";
import { PodListSchema } from "./pods.ts";

export const NodeListSchema = z.object({ nodes: z.array(MetaSchema), ...listMeta });

export const NodeInfoSchema = z.object({
  machineID: text,
  systemUUID: text,
  bootID: text,
  kernelVersion: text,
  osImage: text,
  containerRuntimeVersion: text,
  kubeletVersion: text,
  kubeProxyVersion: text,
  operatingSystem: text,
  architecture: text,
});

const NodeConditionSchema = z.object({
  type: text,
  status: text,
  lastHeartbeatTime: text.nullable(),
  lastTransitionTime: text.nullable(),
  reason: text,
  message: text,
});

export const NodeDetailSchema = MetaSchema.extend({
  phase: text,
  allocatedResources: z
    .object({
      cpuRequests: number,
      cpuRequestsFraction: number,
      cpuLimits: number,
      cpuLimitsFraction: number,
      cpuCapacity: number,
      memoryRequests: number,
      memoryRequestsFraction: number,
      memoryLimits: number,
      memoryLimitsFraction: number,
      memoryCapacity: number,
      allocatedPods: number,
      podCapacity: number,
    })
    .describe("In millicores, bytes and percent"),
  externalID: text,
  podCIDR: text,
  providerID: text,
  unschedulable: z.boolean(),
  nodeInfo: NodeInfoSchema,
  conditions: z.object({ nodes: z.array(NodeConditionSchema) }),
  ...images,
  podList: PodListSchema,
  eventList: EventListSchema,
});
export type NodeDetail = z.infer<typeof NodeDetailSchema>;
