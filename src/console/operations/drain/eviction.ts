import type { Eviction, PlannedPod } from "../../../contract/drain.ts";
import { requestJson } from "../../../kube/client.ts";
import { metadataFormat } from "../../../kube/list-watch.ts";
import { PODS, resourcePath } from "../../../kube/paths.ts";
import { hasCode, messageOf } from "../../../model/errors.ts";
import type { KubeObject } from "../../../model/object.ts";
import type { Caller } from "./plan.ts";

export type Progress = Pick<Eviction, "state" | "message"> & { retryAfterMs?: number };

/** Looks at a pod, and evicts it if that is still to do. Safe to repeat, whatever became of the last attempt. */
export async function advanceEviction({ client, signal }: Caller, pod: PlannedPod): Promise<Progress> {
  const { namespace, name, uid } = pod;
  try {
    const path = resourcePath(PODS, { namespace, name });
    const { metadata } = await requestJson<KubeObject>(client, { path, accept: metadataFormat.watchAccept, signal });
    // A StatefulSet's new pod has the old one's name.
    if (metadata.uid !== uid) return { state: "gone", message: "" };
    if (metadata.deletionTimestamp) {
      const finalizers = metadata.finalizers?.join(", ");
      return { state: "terminating", message: finalizers ? `Held by the finalizers ${finalizers}.` : "" };
    }
    signal.throwIfAborted();
    // Not given up on a cancel, since the API server might accept it all the same and the record must say so.
    await requestJson(client, {
      method: "POST",
      path: resourcePath(PODS, { namespace, name, subresource: "eviction" }),
      body: {
        apiVersion: "policy/v1",
        kind: "Eviction",
        metadata: { namespace, name },
        deleteOptions: { preconditions: { uid } },
      },
    });
    return { state: "terminating", message: "" };
  } catch (error) {
    signal.throwIfAborted();
    if (hasCode(error, 404)) return { state: "gone", message: "" };
    // 429 is a disruption budget's refusal. A namespace that is being deleted refuses evictions, but removes the pod.
    if (hasCode(error, 409, 429, 502, 503, 504) || (hasCode(error, 403) && /being terminated/.test(messageOf(error)))) {
      return { state: "blocked", message: error.message, retryAfterMs: error.retryAfterMs };
    }
    return { state: "failed", message: messageOf(error) };
  }
}
