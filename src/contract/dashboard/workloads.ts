import { z } from "zod";
import { EventListSchema, EventSchema, images, listMeta, map, MetaSchema, number, text } from "./common.ts";
import { PodListSchema } from "./pods.ts";
import { ServiceListSchema } from "./services.ts";

const PodInfoSchema = z.object({
  current: number,
  desired: number,
  running: number,
  pending: number,
  failed: number,
  succeeded: number,
  warnings: z.array(EventSchema),
});

const WorkloadSchema = MetaSchema.extend({ pods: PodInfoSchema, ...images });
export type Workload = z.infer<typeof WorkloadSchema>;

const DaemonSetSchema = WorkloadSchema.extend({ labelSelector: map, podInfo: PodInfoSchema });
const workloads = z.array(WorkloadSchema);

export const WorkloadsSchema = z.object({
  deploymentList: z.object({ deployments: workloads, ...listMeta }),
  replicaSetList: z.object({ replicaSets: workloads, ...listMeta }),
  jobList: z.object({ jobs: workloads, ...listMeta }),
  replicationControllerList: z.object({ replicationControllers: workloads, ...listMeta }),
  podList: PodListSchema,
  daemonSetList: z.object({ daemonSets: z.array(DaemonSetSchema), ...listMeta }),
  petSetList: z.object({ petSets: workloads, ...listMeta }),
});
export type Workloads = z.infer<typeof WorkloadsSchema>;

export const WorkloadDetailSchema = MetaSchema.extend({
  podInfo: PodInfoSchema,
  podList: PodListSchema,
  ...images,
  eventList: EventListSchema,
});
export type WorkloadDetail = z.infer<typeof WorkloadDetailSchema>;

export const JobDetailSchema = WorkloadDetailSchema.extend({
  paralleism: number.describe("The Dashboard's spelling of `parallelism`"),
  parallelism: number,
  completions: number,
});
export type JobDetail = z.infer<typeof JobDetailSchema>;

/** Of a ReplicationController or a DaemonSet. */
export const DetailWithServicesSchema = WorkloadDetailSchema.extend({
  labelSelector: map,
  serviceList: ServiceListSchema,
  hasMetrics: z.boolean(),
});
export type DetailWithServices = z.infer<typeof DetailWithServicesSchema>;

export const DeploymentDetailSchema = MetaSchema.extend({
  selector: z.array(z.object({ key: text, value: text })),
  statusInfo: z.object({ replicas: number, updated: number, available: number, unavailable: number }),
  strategy: text,
  minReadySeconds: number,
  revisionHistoryLimit: number.nullable(),
  rollingUpdateStrategy: z
    .object({ maxSurge: number, maxUnavailable: number, maxSurgeRaw: text, maxUnavailableRaw: text })
    .nullable(),
  oldReplicaSetList: WorkloadsSchema.shape.replicaSetList,
  newReplicaSet: WorkloadSchema.describe("Its name is empty when there is none"),
  events: EventListSchema,
  eventList: EventListSchema,
});
export type DeploymentDetail = z.infer<typeof DeploymentDetailSchema>;

export const ReplicasSchema = z.object({ replicas: z.int32().min(0) });
export const DeleteServicesSchema = z.object({ deleteServices: z.boolean().optional() });
