import { factsOf, rowMaker } from "../../cache/row.ts";
import type { EventList, Pagination } from "../../contract/dashboard/common.ts";
import type { PodList, PodsWithContainers } from "../../contract/dashboard/pods.ts";
import type { ServiceList } from "../../contract/dashboard/services.ts";
import type {
  DeploymentDetail,
  DetailWithServices,
  JobDetail,
  WorkloadDetail,
} from "../../contract/dashboard/workloads.ts";
import { podProfile } from "../../model/kinds/pod.ts";
import type { Deployment, Job, KubeObject } from "../../model/object.ts";
import { rollingUpdateOf } from "../../model/workloads/deployment.ts";
import type { Inquiry } from "../inquiry.ts";
import { getObjectRow } from "../resources/object.ts";
import { fetchReplicaSets } from "../workloads/replica-sets.ts";
import { servicesSelecting, workloadFactsOf } from "../workloads/summary.ts";
import { toEventList } from "./events.ts";
import { DASHBOARD_KINDS, metaOf } from "./meta.ts";
import { inNameOrder } from "./pagination.ts";
import { toPodList, type Named } from "./pods.ts";
import { toServiceList } from "./services.ts";
import { readJoins, toWorkload, type WorkloadKind } from "./workload-lists.ts";

/** The workload is read from the API server, and its pods, events and Services from the caches. */
export async function openWorkload<Full extends KubeObject>(inquiry: Inquiry, kind: WorkloadKind, named: Named) {
  const { object, row } = await getObjectRow<Full>(inquiry, { resource: DASHBOARD_KINDS[kind], ...named });
  const joins = await readJoins(inquiry, kind, [named.namespace]);
  const pods = joins.members.podsOf(row.uid);
  const facts = workloadFactsOf(row);

  const podList = (pagination?: Pagination): Promise<PodList> =>
    toPodList(inquiry, joins.members.pods, pods, pagination);

  const eventList = (pagination?: Pagination): EventList =>
    toEventList(named.namespace, joins.events.about([row, ...pods].map(({ uid }) => uid)), pagination);

  async function serviceList(pagination?: Pagination): Promise<ServiceList> {
    const services = await inquiry.rows("services", [named.namespace], "exact");
    return toServiceList(servicesSelecting(services.all(), facts.templateLabels), pagination);
  }

  async function detail(): Promise<WorkloadDetail> {
    const { pods: podInfo, ...workload } = toWorkload(kind, row, joins);
    return { ...workload, podInfo, podList: await podList(), eventList: eventList() };
  }

  return { object, facts, pods, podList, eventList, serviceList, detail };
}

export async function getWorkloadDetail(inquiry: Inquiry, kind: WorkloadKind, named: Named): Promise<WorkloadDetail> {
  return (await openWorkload(inquiry, kind, named)).detail();
}

export async function getJobDetail(inquiry: Inquiry, named: Named): Promise<JobDetail> {
  const job = await openWorkload<Job>(inquiry, "job", named);
  const { parallelism = 1, completions = 1 } = job.object.spec ?? {};
  return { ...(await job.detail()), paralleism: parallelism, parallelism, completions };
}

export async function getDetailWithServices(
  inquiry: Inquiry,
  kind: WorkloadKind,
  named: Named,
): Promise<DetailWithServices> {
  const workload = await openWorkload(inquiry, kind, named);
  const [detail, serviceList] = await Promise.all([workload.detail(), workload.serviceList()]);
  const hasMetrics = detail.podList.pods.some(({ metrics }) => metrics.memoryUsage !== null);
  return { ...detail, labelSelector: workload.facts.selector, serviceList, hasMetrics };
}

/** The most restarted first, and at most `limit` of them if that is positive. */
export async function listPodsWithContainers(inquiry: Inquiry, named: Named, limit = 0): Promise<PodsWithContainers> {
  const { pods } = await openWorkload(inquiry, "replicationcontroller", named);
  const listed = inNameOrder(pods).map((pod) => {
    const { startTime, containers } = factsOf(podProfile, pod);
    const totalRestartCount = containers.reduce((sum, { restartCount }) => sum + restartCount, 0);
    return { name: pod.name, startTime: startTime || null, totalRestartCount, podContainers: [...containers] };
  });
  return {
    pods: listed.sort((a, b) => b.totalRestartCount - a.totalRestartCount).slice(0, limit > 0 ? limit : undefined),
  };
}

export async function getDeploymentDetail(inquiry: Inquiry, named: Named): Promise<DeploymentDetail> {
  const deployment = await openWorkload<Deployment>(inquiry, "deployment", named);
  const { object } = deployment;
  const [{ current, old }, joins, kind] = await Promise.all([
    fetchReplicaSets(inquiry, object),
    readJoins(inquiry, "replicaset", [named.namespace]),
    inquiry.kind(DASHBOARD_KINDS.replicaset),
  ]);
  const makeRow = rowMaker(kind, [], new Map());
  const rowOf = (set: KubeObject) => makeRow({ cells: [], object: set }, 0);
  const none = { metadata: { name: "" }, spec: { replicas: 0, selector: {} } };
  const oldSets = inNameOrder(old.map(rowOf)).map((row) => toWorkload("replicaset", row, joins));

  const { replicas = 0, updatedReplicas = 0, availableReplicas = 0, unavailableReplicas = 0 } = object.status ?? {};
  const selector = Object.entries(deployment.facts.selector).sort(([a], [b]) => (a < b ? -1 : 1));
  const eventList = deployment.eventList();
  return {
    ...metaOf("deployment", object),
    selector: selector.map(([key, value]) => ({ key, value })),
    statusInfo: { replicas, updated: updatedReplicas, available: availableReplicas, unavailable: unavailableReplicas },
    strategy: object.spec?.strategy?.type ?? "",
    minReadySeconds: object.spec?.minReadySeconds ?? 0,
    revisionHistoryLimit: object.spec?.revisionHistoryLimit ?? null,
    rollingUpdateStrategy: rollingUpdateOf(object) ?? null,
    oldReplicaSetList: { replicaSets: oldSets, listMeta: { totalItems: oldSets.length } },
    newReplicaSet: toWorkload("replicaset", rowOf(current ?? none), joins),
    events: eventList,
    eventList,
  };
}
