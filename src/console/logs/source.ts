import type { LogQuery } from "../../contract/logs.ts";
import { requestJson, type KubeClient, type KubeResponse } from "../../kube/client.ts";
import { resourcePath } from "../../kube/paths.ts";
import { hasCode, StatusError } from "../../model/errors.ts";
import type { Node, Pod } from "../../model/object.ts";
import { SIMULATED_NODE_LABEL } from "../../model/simulated-node.ts";
import type { Inquiry } from "../inquiry.ts";

const PODS = { group: "", version: "v1", plural: "pods" };
const NODES = { group: "", version: "v1", plural: "nodes" };
const DEFAULT_CONTAINER_ANNOTATION = "kubectl.kubernetes.io/default-container";

export interface LogSource {
  /** Undefined for a user who may read a pod's logs but not the pod. */
  pod: Pod | undefined;
  container: string | undefined;
}

export async function requireLogAccess(inquiry: Inquiry, { namespace, name }: LogQuery): Promise<void> {
  await inquiry.gate.require({ verb: "get", kind: await inquiry.kind("pods"), subresource: "log", namespace, name });
}

export async function findLogSource(client: KubeClient, query: LogQuery, signal: AbortSignal): Promise<LogSource> {
  const pod = await requestJson<Pod>(client, { path: resourcePath(PODS, query), signal }).catch((error: unknown) =>
    hasCode(error, 403) ? undefined : Promise.reject(error),
  );
  return { pod, container: query.container ?? (pod && defaultContainer(pod)) };
}

function defaultContainer({ metadata, spec }: Pod): string | undefined {
  const preferred = metadata.annotations?.[DEFAULT_CONTAINER_ANNOTATION];
  return (spec?.containers.find(({ name }) => name === preferred) ?? spec?.containers[0])?.name;
}

export async function openLog(
  client: KubeClient,
  { namespace, name, previous, follow, tailLines, sinceSeconds }: LogQuery,
  { pod, container }: LogSource,
  options: { timestamps: boolean; sinceTime?: string; signal: AbortSignal },
): Promise<KubeResponse> {
  const { timestamps, sinceTime, signal } = options;
  if (pod?.spec?.nodeName && (await isSimulated(client, pod.spec.nodeName, signal))) {
    throw new StatusError(
      400,
      "SimulatedNode",
      "This pod is played by the sandbox's simulated node, which has no logs.",
    );
  }
  return client.request({
    path: resourcePath(PODS, { namespace, name, subresource: "log" }),
    query: { container, previous, follow, timestamps, ...(sinceTime ? { sinceTime } : { tailLines, sinceSeconds }) },
    accept: "*/*",
    longRunning: follow,
    signal,
  });
}

/** Most users may not read nodes, and that must not keep them from logs. */
async function isSimulated(client: KubeClient, name: string, signal: AbortSignal): Promise<boolean> {
  const accept = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1";
  const node = await requestJson<Node>(client, { path: resourcePath(NODES, { name }), accept, signal }).catch(
    () => undefined,
  );
  return node?.metadata.labels?.[SIMULATED_NODE_LABEL] === "true";
}
