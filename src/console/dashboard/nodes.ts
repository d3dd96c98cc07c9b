import type { NodeDetail } from "../../contract/dashboard/nodes.ts";
import { forbidden } from "../../model/errors.ts";
import type { Node } from "../../model/object.ts";
import type { Inquiry } from "../inquiry.ts";
import { getObject } from "../resources/object.ts";
import { readNodeAllocation, type NodeAllocation } from "../workloads/node-allocation.ts";
import { newestFirst } from "../workloads/summary.ts";
import { toEventList } from "./events.ts";
import { metaOf } from "./meta.ts";
import { toPodList } from "./pods.ts";

const NO_NODE_INFO: NodeDetail["nodeInfo"] = {
  machineID: "",
  systemUUID: "",
  bootID: "",
  kernelVersion: "",
  osImage: "",
  containerRuntimeVersion: "",
  kubeletVersion: "",
  kubeProxyVersion: "",
  operatingSystem: "",
  architecture: "",
};

export async function getNodeDetail(inquiry: Inquiry, name: string): Promise<NodeDetail> {
  const node = await getObject<Node>(inquiry, { resource: "nodes", name });
  const [allocation, events] = await Promise.all([
    readNodeAllocation(inquiry, node, "exact"),
    inquiry.rowsIfAllowed("events", [], "exact"),
  ]);
  if (!allocation.source.scope.clusterWide) {
    throw forbidden("You may not list pods across the cluster, and without them all a node's totals would be wrong.");
  }
  const ownEvents = (events?.all() ?? []).filter(
    ({ subject }) =>
      subject?.kind === "Node" && (subject.uid ? subject.uid === node.metadata.uid : subject.name === name),
  );
  const { spec, status } = node;
  const { swap: _swap, ...nodeInfo } = { ...NO_NODE_INFO, ...status?.nodeInfo };
  return {
    ...metaOf("node", node),
    phase: status?.phase ?? "",
    allocatedResources: toAllocatedResources(allocation),
    externalID: spec?.externalID || name,
    podCIDR: spec?.podCIDR ?? "",
    providerID: spec?.providerID ?? "",
    unschedulable: spec?.unschedulable ?? false,
    nodeInfo,
    conditions: {
      nodes: (status?.conditions ?? []).map((condition) => ({
        lastHeartbeatTime: null,
        lastTransitionTime: null,
        reason: "",
        message: "",
        ...condition,
      })),
    },
    containerImages: status?.images?.flatMap(({ names }) => names ?? []) ?? [],
    podList: await toPodList(inquiry, allocation.source, allocation.pods),
    eventList: toEventList("", newestFirst(ownEvents)),
  };
}

function toAllocatedResources({
  requests,
  limits,
  allocatable,
  pods,
}: NodeAllocation): NodeDetail["allocatedResources"] {
  // Kubernetes rounds a quantity up to whole millicores and bytes.
  const [cpu, memory] = ["cpu", "memory"].map((name) =>
    [requests, limits, allocatable].map((amounts) => Math.ceil(amounts[name] ?? 0)),
  );
  const [cpuRequests = 0, cpuLimits = 0, cpuCapacity = 0] = cpu ?? [];
  const [memoryRequests = 0, memoryLimits = 0, memoryCapacity = 0] = memory ?? [];
  const percent = (part: number, whole: number) => (whole === 0 ? 0 : (part / whole) * 100);
  return {
    cpuRequests,
    cpuRequestsFraction: percent(cpuRequests, cpuCapacity),
    cpuLimits,
    cpuLimitsFraction: percent(cpuLimits, cpuCapacity),
    cpuCapacity,
    memoryRequests,
    memoryRequestsFraction: percent(memoryRequests, memoryCapacity),
    memoryLimits,
    memoryLimitsFraction: percent(memoryLimits, memoryCapacity),
    memoryCapacity,
    allocatedPods: pods.length,
    podCapacity: allocatable.pods ?? 0,
  };
}
