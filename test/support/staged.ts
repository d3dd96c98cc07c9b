import { requestJson } from "../../src/kube/client.ts";
import { connect } from "../../src/kube/connection/connect.ts";
import { loadKubeconfig } from "../../src/kube/kubeconfig/load.ts";
import { ownCluster } from "./cluster.ts";
import { object, unique } from "./objects.ts";

const API_VERSIONS = {
  Deployment: "apps/v1",
  ReplicaSet: "apps/v1",
  StatefulSet: "apps/v1",
  DaemonSet: "apps/v1",
  Job: "batch/v1",
};

export type Stage = Awaited<ReturnType<typeof openStage>>;

/** A real API server with no controllers, where a test writes every object and every status itself. */
export async function openStage() {
  const cluster = await ownCluster();
  const client = connect((await loadKubeconfig({ path: cluster.kubeconfig })).resolve());

  /** Creates an object, gives it its `status`, and returns it as stored. */
  async function put(
    kind: string,
    metadata: { name: string; namespace?: string; [field: string]: unknown },
    content: object = {},
  ) {
    const apiVersion = API_VERSIONS[kind] ?? "v1";
    const place = metadata.namespace ? `/namespaces/${metadata.namespace}` : "";
    const path = `/${apiVersion === "v1" ? "api" : "apis"}/${apiVersion}${place}/${kind.toLowerCase()}s`;
    const { status, ...rest } = content as { status?: object };
    type Stored = ReturnType<typeof JSON.parse>;
    const created = await requestJson<Stored>(client, {
      method: "POST",
      path,
      body: object(apiVersion, kind, metadata, rest),
    });
    if (!status) return created;
    const contentType = "application/merge-patch+json";
    return requestJson<Stored>(client, {
      method: "PATCH",
      path: `${path}/${metadata.name}/status`,
      contentType,
      body: { status },
    });
  }

  return {
    cluster,
    put,
    newNamespace: async (): Promise<string> => (await put("Namespace", { name: unique("stage") })).metadata.name,
    async close(this: void) {
      await client.close();
      await cluster.stop();
    },
  };
}

export function controlledBy({ apiVersion, kind, metadata: { name, uid } }) {
  return [{ apiVersion, kind, name, uid, controller: true }];
}

export const containers = (...names: string[]) => names.map((name) => ({ name, image: `${name}:1` }));

/** The spec of any workload but a ReplicationController. */
export function workloadSpec(labels: object, spec: object = {}) {
  return {
    selector: { matchLabels: labels },
    template: { metadata: { labels }, spec: { containers: containers("app") } },
    ...spec,
  };
}

export function controllerSpec(labels: object, spec: object = {}) {
  return { ...workloadSpec(labels, spec), selector: labels };
}
