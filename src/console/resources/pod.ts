/** What logs, terminals and port forwards all need to know about a pod. */
import { requestJson, type KubeClient } from "../../kube/client.ts";
import { NODES, PODS, resourcePath } from "../../kube/paths.ts";
import { hasCode, StatusError } from "../../model/errors.ts";
import type { Node, Pod } from "../../model/object.ts";
import { SIMULATED_NODE_LABEL } from "../../model/simulated-node.ts";

/** Undefined for a user who may not read the pod, and who may have a right to one of its subresources all the same. */
export function readPodIfAllowed(
  client: KubeClient,
  { namespace, name }: { namespace: string; name: string },
  signal: AbortSignal,
): Promise<Pod | undefined> {
  return requestJson<Pod>(client, { path: resourcePath(PODS, { namespace, name }), signal }).catch((error: unknown) =>
    hasCode(error, 403) ? undefined : Promise.reject(error),
  );
}

export async function refuseSimulated(
  client: KubeClient,
  pod: Pod | undefined,
  lacking: "logs" | "terminals" | "ports",
  signal: AbortSignal,
): Promise<void> {
  if (!pod?.spec?.nodeName || !(await isSimulated(client, pod.spec.nodeName, signal))) return;
  const message = `This pod is played by the sandbox's simulated node, which has no ${lacking}.`;
  throw new StatusError(400, "SimulatedNode", message);
}

/** Most users may not read nodes, and that must not keep them from a pod. */
async function isSimulated(client: KubeClient, name: string, signal: AbortSignal): Promise<boolean> {
  const accept = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1";
  const node = await requestJson<Node>(client, { path: resourcePath(NODES, { name }), accept, signal }).catch(
    () => undefined,
  );
  return node?.metadata.labels?.[SIMULATED_NODE_LABEL] === "true";
}
