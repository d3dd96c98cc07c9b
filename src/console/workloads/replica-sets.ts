import type { Deployment, ReplicaSet } from "../../model/object.ts";
import { selectorText } from "../../model/selector.ts";
import { splitReplicaSets } from "../../model/workloads/deployment.ts";
import type { Inquiry } from "../inquiry.ts";
import { listObjects } from "../resources/object.ts";

/** Read as the user and whole, because telling new from old takes their templates, which rows do not keep. */
export async function fetchReplicaSets(
  inquiry: Inquiry,
  deployment: Deployment,
): Promise<ReturnType<typeof splitReplicaSets>> {
  const query = { labelSelector: selectorText(deployment.spec?.selector) };
  return splitReplicaSets(
    deployment,
    await listObjects<ReplicaSet>(inquiry, "replicasets.apps", deployment.metadata.namespace, query),
  );
}
