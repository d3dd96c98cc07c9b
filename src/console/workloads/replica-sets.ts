import { listPages, objectFormat } from "../../kube/list-watch.ts";
import { resourcePath } from "../../kube/paths.ts";
import type { Deployment, ReplicaSet } from "../../model/object.ts";
import { selectorText } from "../../model/selector.ts";
import { splitReplicaSets } from "../../model/workloads/deployment.ts";
import type { Inquiry } from "../inquiry.ts";

/** Read as the user and whole, because telling new from old takes their templates, which rows do not keep. */
export async function fetchReplicaSets(
  inquiry: Inquiry,
  deployment: Deployment,
): Promise<ReturnType<typeof splitReplicaSets>> {
  const collection = {
    client: inquiry.client,
    path: resourcePath(await inquiry.kind("replicasets.apps"), { namespace: deployment.metadata.namespace }),
    query: { labelSelector: selectorText(deployment.spec?.selector) },
    format: objectFormat<ReplicaSet>(),
  };
  const sets: ReplicaSet[] = [];
  for await (const page of listPages(collection, 500, inquiry.signal)) sets.push(...page.items);
  return splitReplicaSets(deployment, sets);
}
