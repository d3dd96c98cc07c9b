import type { Eviction, PlannedPod } from "../../../contract/drain.ts";
import { requestJson, type KubeClient } from "../../../kube/client.ts";
import { PODS, resourcePath } from "../../../kube/paths.ts";
import { hasCode, isAbsent, isTransient, messageOf } from "../../../model/errors.ts";
import type { Pod } from "../../../model/object.ts";

export type Progress = Pick<Eviction, "state" | "message">;

/** What a listing of the node says of a pod, if anything. Nothing else may call a pod gone. */
export function progressOf(listed: Pod | undefined): Progress | undefined {
  if (!listed) return { state: "gone", message: "" };
  if (!listed.metadata.deletionTimestamp) return undefined;
  const finalizers = listed.metadata.finalizers?.join(", ");
  return { state: "terminating", message: finalizers ? `Held by the finalizers ${finalizers}.` : "" };
}

/**
 * Never rejects, and is safe to repeat. It takes no signal, since the API server might accept an eviction that was
 * given up on, and the record must say so.
 */
export async function evict(
  client: KubeClient,
  { namespace, name, uid }: PlannedPod,
): Promise<Progress & { retryAfterMs?: number }> {
  try {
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
    if (isAbsent(error)) return { state: "waiting", message: "" };
    // 429 is a disruption budget's refusal. A namespace that is being deleted refuses evictions, but removes the pod.
    if (
      isTransient(error) ||
      hasCode(error, 404, 409) ||
      (hasCode(error, 403) && /being terminated/.test(messageOf(error)))
    ) {
      return { state: "blocked", message: error.message, retryAfterMs: error.retryAfterMs };
    }
    return { state: "failed", message: messageOf(error) };
  }
}
