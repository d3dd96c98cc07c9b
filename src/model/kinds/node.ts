import { conditionsOf, findCondition } from "../health/conditions.ts";
import { failing, ok, progressing } from "../health/verdict.ts";
import type { Node } from "../object.ts";
import { amountsOf, type Amounts } from "../workloads/pod-resources.ts";
import type { KindProfile } from "./profile.ts";

const TROUBLES = new Set(["MemoryPressure", "DiskPressure", "PIDPressure", "NetworkUnavailable"]);

/** What pods may use of a node. An old or virtual kubelet reports only its capacity. */
export function allocatableOf({ status }: Node): Amounts {
  return amountsOf(Object.keys(status?.allocatable ?? {}).length > 0 ? status?.allocatable : status?.capacity);
}

export const nodeProfile: KindProfile<Node, { allocatable: Amounts }> = {
  resource: "nodes",
  health(node) {
    const ready = findCondition(node, "Ready");
    if (!ready) return progressing("Registering", "Its kubelet has not reported yet.");
    if (ready.status !== "True") return failing("NotReady", ready.message);
    const trouble = conditionsOf(node).find(({ type, status }) => TROUBLES.has(type) && status === "True");
    if (trouble) return failing(trouble.type, trouble.message);
    return ok(node.spec?.unschedulable ? "Cordoned" : "");
  },
  facts: (node, share) => ({ allocatable: share(allocatableOf(node)) }),
  // A node owns the mirrors of its static pods.
  owns: ["pods"],
};
