// Workloads to operate on, and the calls that do it.
import type { Api } from "./api.ts";
import type { TestCluster } from "./cluster.ts";
import { IMAGE, object, podSpec } from "./objects.ts";

export const post = (api: Api, path: string, body?: object) =>
  api.request(path, {
    method: "POST",
    ...(body && { body: JSON.stringify(body), headers: { "content-type": "application/json" } }),
  });

export async function read(cluster: TestCluster, namespace: string, ...what: string[]) {
  return JSON.parse(await cluster.kubectl(["get", ...what, "-n", namespace, "-o", "json"]));
}

export function workload(kind: string, namespace: string, name: string, spec: object = {}, pod: object = {}) {
  const labels = { app: `${kind.toLowerCase()}-${name}` };
  const template = { metadata: { labels }, spec: podSpec("exec sleep 3600", pod) };
  return object(
    "apps/v1",
    kind,
    { namespace, name },
    { spec: { selector: { matchLabels: labels }, template, ...spec } },
  );
}

/** Several containers, in pods that no node runs. */
export const IDLE = {
  nodeSelector: { nowhere: "true" },
  initContainers: [{ name: "prepare", image: IMAGE }],
  containers: [
    { name: "main", image: IMAGE },
    { name: "helper", image: IMAGE },
  ],
};

export function cronJob(namespace: string, name: string) {
  const metadata = { labels: { team: "a" }, annotations: { note: "b" } };
  const jobTemplate = { metadata, spec: { template: { spec: { ...IDLE, restartPolicy: "Never" } } } };
  return object("batch/v1", "CronJob", { namespace, name }, { spec: { schedule: "0 0 29 2 *", jobTemplate } });
}

export function autoscaler(namespace: string, name: string, kind = "Deployment") {
  const spec = { scaleTargetRef: { apiVersion: "apps/v1", kind, name }, minReplicas: 1, maxReplicas: 5 };
  return object(
    "autoscaling/v2",
    "HorizontalPodAutoscaler",
    { namespace, name: `${name}-${kind.toLowerCase()}` },
    { spec },
  );
}
