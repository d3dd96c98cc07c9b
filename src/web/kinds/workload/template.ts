import type { CronJob, Deployment, KubeObject, PodTemplate } from "../../../model/object.ts";

export function podTemplateOf(resource: string, workload: KubeObject): PodTemplate | undefined {
  return resource === "cronjobs.batch"
    ? (workload as CronJob).spec?.jobTemplate.spec?.template
    : (workload as Deployment).spec?.template;
}
