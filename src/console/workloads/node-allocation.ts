import { factsOf, type Row } from "../../cache/row.ts";
import type { ScopedRows } from "../../cache/scoped-rows.ts";
import { allocatableOf } from "../../model/kinds/node.ts";
import { podProfile } from "../../model/kinds/pod.ts";
import type { Node } from "../../model/object.ts";
import { hasFinished } from "../../model/pod.ts";
import { sumOf, type Amounts } from "../../model/workloads/pod-resources.ts";
import type { Inquiry, Wait } from "../inquiry.ts";
import { selectPods } from "./members.ts";

export interface NodeAllocation {
  /** Its scope says whether these are all of the node's pods, or only those that the user may see. */
  source: ScopedRows;
  /** Those that have not finished. */
  pods: Row[];
  requests: Amounts;
  limits: Amounts;
  allocatable: Amounts;
}

export async function readNodeAllocation(inquiry: Inquiry, node: Node, wait?: Wait): Promise<NodeAllocation> {
  const selected = await selectPods(inquiry, { node: node.metadata.name }, wait);
  const pods = selected.rows.filter((pod) => !hasFinished(factsOf(podProfile, pod)));
  const resources = pods.map((pod) => factsOf(podProfile, pod).resources);
  return {
    source: selected.pods,
    pods,
    requests: sumOf(resources.map(({ requests }) => requests)),
    limits: sumOf(resources.map(({ limits }) => limits)),
    allocatable: allocatableOf(node),
  };
}
