import pLimit from "p-limit";
import type { DrainConsent, PlannedPod } from "../../../contract/drain.ts";
import { requestJson, type KubeClient } from "../../../kube/client.ts";
import { listAll, metadataFormat } from "../../../kube/list-watch.ts";
import { PODS, resourcePath } from "../../../kube/paths.ts";
import { hasCode, isAbsent } from "../../../model/errors.ts";
import type { Pod, PodDisruptionBudget } from "../../../model/object.ts";
import { fieldEquals } from "../../../model/selector.ts";
import { budgetCovers, daemonSetOf, fateInDrain } from "../../../model/workloads/eviction.ts";

export const MAX_CONCURRENT_REQUESTS = 8;

const DAEMON_SETS = { group: "apps", version: "v1", plural: "daemonsets" };
const BUDGETS = { group: "policy", version: "v1", plural: "poddisruptionbudgets" };

export interface Caller {
  client: KubeClient;
  signal: AbortSignal;
}

/** Every pod of a node, from the API server: a cache can lag, or hold only the namespaces that the user may see. */
export function listPodsOn(caller: Caller, node: string): Promise<Pod[]> {
  return listAll<Pod>(caller, resourcePath(PODS), { fieldSelector: fieldEquals("spec.nodeName", node) });
}

export async function planDrain(caller: Caller, node: string): Promise<PlannedPod[]> {
  return planPods(caller, await listPodsOn(caller, node));
}

export async function planPods(caller: Caller, pods: Pod[]): Promise<PlannedPod[]> {
  const limit = pLimit(MAX_CONCURRENT_REQUESTS);
  const namespaces = new Set(pods.map(({ metadata }) => metadata.namespace));
  const budgets = (await limit.map(namespaces, (namespace) => budgetsIn(caller, namespace))).flat();

  return limit.map(pods, async (pod) => {
    const { namespace = "", name, uid = "" } = pod.metadata;
    const covering = budgets
      .filter((budget) => budgetCovers(budget, pod))
      .map(({ metadata, status }) => ({ name: metadata.name, disruptionsAllowed: status?.disruptionsAllowed ?? 0 }));
    return { namespace, name, uid, ...fateInDrain(pod, await isOrphan(caller, pod)), budgets: covering };
  });
}

export const lacksConsent = (pod: PlannedPod, consent: DrainConsent) => pod.needs.some((need) => !consent[need]);

/** These only explain a wait. The API server enforces them whether or not they can be read here. */
function budgetsIn(caller: Caller, namespace: string | undefined): Promise<PodDisruptionBudget[]> {
  return listAll<PodDisruptionBudget>(caller, resourcePath(BUDGETS, { namespace })).catch(() => {
    caller.signal.throwIfAborted();
    return [];
  });
}

/** A DaemonSet that the user may not read is taken to exist, so its pod stays. */
async function isOrphan({ client, signal }: Caller, pod: Pod): Promise<boolean> {
  const name = daemonSetOf(pod)?.name;
  if (!name) return false;
  try {
    const path = resourcePath(DAEMON_SETS, { namespace: pod.metadata.namespace, name });
    await requestJson(client, { path, accept: metadataFormat.watchAccept, signal });
    return false;
  } catch (error) {
    if (isAbsent(error)) return true;
    if (hasCode(error, 403)) return false;
    throw error;
  }
}
