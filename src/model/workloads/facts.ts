import type { PodTemplate } from "../object.ts";
import type { Labels } from "../selector.ts";

export const WORKLOAD_RESOURCES = [
  "deployments.apps",
  "statefulsets.apps",
  "daemonsets.apps",
  "cronjobs.batch",
  "jobs.batch",
  "replicasets.apps",
  "replicationcontrollers",
] as const;
export type WorkloadResource = (typeof WORKLOAD_RESOURCES)[number];

/** These control their pods through objects of another kind. */
export const GO_BETWEEN: Partial<Record<WorkloadResource, WorkloadResource>> = {
  "deployments.apps": "replicasets.apps",
  "cronjobs.batch": "jobs.batch",
};

export function isWorkload(resource: string): resource is WorkloadResource {
  return WORKLOAD_RESOURCES.some((workload) => workload === resource);
}

/** What the row of every kind of workload keeps. */
export interface WorkloadFacts {
  current: number;
  desired: number;
  images: readonly string[];
  /** `matchLabels` alone. Which pods belong to a workload is decided by their owner, never by this. */
  selector: Labels;
  templateLabels: Labels;
}

export function templateFacts(template: PodTemplate | undefined, selector: Labels = {}) {
  const images = template?.spec?.containers.map(({ image }) => image ?? "") ?? [];
  return { images, selector, templateLabels: template?.metadata?.labels ?? {} };
}
