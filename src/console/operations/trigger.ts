import { requestJson } from "../../kube/client.ts";
import { resourcePath } from "../../kube/paths.ts";
import type { CronJob, Job } from "../../model/object.ts";
import type { Inquiry } from "../inquiry.ts";
import { AS_MANAGER, findTarget, readTarget, type Target } from "./target.ts";

/** Makes the Job that `kubectl create job --from` does. */
export async function trigger(inquiry: Inquiry, target: Target, jobName?: string): Promise<{ jobName: string }> {
  const found = await findTarget(inquiry, target, ["cronjobs.batch"]);
  const { metadata, spec } = await readTarget<CronJob>(inquiry, found);
  const template = spec?.jobTemplate;
  const job = await requestJson<Job>(inquiry.client, {
    method: "POST",
    path: resourcePath(await inquiry.kind("jobs.batch"), { namespace: found.namespace }),
    query: AS_MANAGER,
    body: {
      apiVersion: "batch/v1",
      kind: "Job",
      metadata: {
        ...(jobName ? { name: jobName } : { generateName: `${metadata.name}-manual-` }),
        labels: template?.metadata?.labels,
        annotations: { "cronjob.kubernetes.io/instantiate": "manual", ...template?.metadata?.annotations },
        // No blockOwnerDeletion: setting it can take a right on the CronJob's finalizers.
        ownerReferences: [
          { apiVersion: "batch/v1", kind: "CronJob", name: metadata.name, uid: metadata.uid, controller: true },
        ],
      },
      spec: template?.spec,
    },
  });
  return { jobName: job.metadata.name };
}
