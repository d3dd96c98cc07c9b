import { z } from "zod";
import { images, listMeta, MetaSchema, number, text } from "./common.ts";

const history = z.array(z.object({ timestamp: text, value: number }));

export const PodSchema = MetaSchema.extend({
  podPhase: text,
  podIP: text,
  restartCount: number,
  metrics: z.object({
    cpuUsage: number.nullable().describe("Millicores"),
    memoryUsage: number.nullable().describe("Bytes of the working set"),
    cpuUsageHistory: history,
    memoryUsageHistory: history,
  }),
  status: text,
  ready: text,
});
export type Pod = z.infer<typeof PodSchema>;

export const PodDetailSchema = PodSchema.extend({ ...images, nodeName: text });
export type PodDetail = z.infer<typeof PodDetailSchema>;

export const PodListSchema = z.object({ pods: z.array(PodSchema), ...listMeta });
export type PodList = z.infer<typeof PodListSchema>;

export const ContainerListSchema = z.object({ containers: z.array(text) });

export const LogsSchema = z.object({ podId: text, sinceTime: text, logs: z.array(text), container: text });
export type Logs = z.infer<typeof LogsSchema>;

export const PodsWithContainersSchema = z.object({
  pods: z.array(
    z.object({
      name: text,
      startTime: text.nullable(),
      totalRestartCount: number,
      podContainers: z.array(z.object({ name: text, restartCount: number })),
    }),
  ),
});
export type PodsWithContainers = z.infer<typeof PodsWithContainersSchema>;
