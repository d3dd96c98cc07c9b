// Each vector's input is stored in a real API server, and its answer is read through the route.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { openApi } from "../support/api.ts";
import { sharedDir } from "../support/cluster.ts";
import { faultRelay } from "../support/fault-relay.ts";
import { unique } from "../support/objects.ts";
import { containers, controlledBy, controllerSpec, openStage, workloadSpec, type Stage } from "../support/staged.ts";

/** `dashboard-deploy.test.ts` has these. */
const DEPLOY_RULES = ["deploy-form", "name-validity", "image-reference", "protocol-validity"];
const vectors = sharedDir ? JSON.parse(readFileSync(join(sharedDir, "spec/dashboard-vectors.json"), "utf8")) : [];

let stage: Stage;
const get = async (path: string) => (await openApi(stage.cluster.kubeconfig)).get(path);
const nameOf = (item) => item.objectMeta.name;
const labels = { app: "a" };

/** The vectors' statuses leave out what the API server insists on. */
function putPod(metadata, { spec = {}, status = {} }) {
  const complete = (statuses?: object[]) =>
    statuses?.map((one) => ({ image: "app", imageID: "", ready: false, ...one }));
  const { containerStatuses, initContainerStatuses } = status as Record<string, object[]>;
  return stage.put("Pod", metadata, {
    spec: { containers: containers("app"), ...spec },
    status: {
      ...status,
      containerStatuses: complete(containerStatuses),
      initContainerStatuses: complete(initContainerStatuses),
    },
  });
}

async function controllerWith(namespace: string, { pods = [], events = [], controller = {} }) {
  const { spec, status } = controller as Record<string, object>;
  const owner = await stage.put(
    "ReplicationController",
    { namespace, name: "it" },
    { spec: controllerSpec(labels, spec), status },
  );
  const uids = new Map();
  for (const pod of pods as { metadata?: { name?: string; uid?: string } }[]) {
    const metadata = { namespace, name: pod.metadata?.name ?? unique("pod"), ownerReferences: controlledBy(owner) };
    uids.set(pod.metadata?.uid, (await putPod(metadata, pod as object)).metadata.uid);
  }
  for (const [index, { involvedObject, metadata, ...event }] of (
    events as Record<string, Record<string, string>>[]
  ).entries()) {
    const uid = involvedObject?.uid ? (uids.get(involvedObject.uid) ?? involvedObject.uid) : owner.metadata.uid;
    const lastTimestamp = `2025-01-01T00:00:${59 - index}Z`;
    await stage.put(
      "Event",
      { namespace, name: unique("event"), ...metadata },
      { lastTimestamp, ...event, involvedObject: { ...involvedObject, namespace, uid } },
    );
  }
  return `replicationcontroller/${namespace}/it`;
}

async function ensureNamespace(name: string) {
  await stage.cluster.apply({ apiVersion: "v1", kind: "Namespace", metadata: { name } });
  return name;
}

const RULES = {
  async pagination({ names, itemsPerPage, page }, namespace) {
    for (const name of names.toReversed()) await putPod({ namespace, name }, {});
    const { pods, listMeta } = await get(`pod/${namespace}?itemsPerPage=${itemsPerPage}&page=${page}`);
    return { names: pods.map(nameOf), ...listMeta };
  },
  async "namespace-filter"({ path, namespaces }) {
    for (const name of namespaces) await putPod({ namespace: await ensureNamespace(name), name: "one" }, {});
    return { namespaces: (await get(`pod/${path}`)).pods.map((pod) => pod.objectMeta.namespace) };
  },
  async "service-selector"(input, namespace) {
    await putPod({ namespace, name: "one", labels: input.labels }, {});
    await stage.put(
      "Service",
      { namespace, name: "it" },
      { spec: { selector: input.selector, ports: [{ port: 80 }] } },
    );
    return { matches: (await get(`service/${namespace}/it`)).podList.pods.length === 1 };
  },
  async "pod-info"({ controller: { kind, spec, status }, pods }, namespace) {
    const owner = await stage.put(kind, { namespace, name: "it" }, { spec: workloadSpec(labels, spec), status });
    for (const pod of pods) await putPod({ namespace, name: unique("pod"), ownerReferences: controlledBy(owner) }, pod);
    return (await get(`${kind.toLowerCase()}/${namespace}/it`)).podInfo;
  },
  warnings: async (input, namespace) => (await get(await controllerWith(namespace, input))).podInfo,
  async "event-type"(input, namespace) {
    return { types: (await get(`${await controllerWith(namespace, input)}/event`)).events.map((event) => event.type) };
  },
  async event(event) {
    const path = await controllerWith(await ensureNamespace(event.metadata.namespace), { events: [event] });
    return (await get(`${path}/event`)).events[0];
  },
  async endpoints({ metadata, ...content }) {
    await ensureNamespace(metadata.namespace);
    await stage.put("Service", metadata, content);
    return get(`service/${metadata.namespace}/${metadata.name}`);
  },
  async "node-allocation"({ node, pods }, namespace) {
    await stage.put("Node", { name: namespace }, node);
    for (const { spec, status } of pods) {
      // Admission takes a pod's overhead only from its runtime class.
      const runtimeClass = {
        apiVersion: "node.k8s.io/v1",
        kind: "RuntimeClass",
        metadata: { name: namespace },
        handler: "any",
      };
      if (spec.overhead) await stage.cluster.apply({ ...runtimeClass, overhead: { podFixed: spec.overhead } });
      await putPod(
        { namespace, name: unique("pod") },
        { spec: { ...spec, nodeName: namespace, runtimeClassName: spec.overhead && namespace }, status },
      );
    }
    return (await get(`node/${namespace}`)).allocatedResources;
  },
  async "rolling-update"({ replicas, ...rollingUpdate }, namespace) {
    // The API server refuses to store two zeros, so those are put into its answer on the way.
    const stored = await stage.put(
      "Deployment",
      { namespace, name: "it" },
      { spec: workloadSpec(labels, { replicas }) },
    );
    stored.spec.strategy.rollingUpdate = rollingUpdate;
    const relay = await faultRelay(stage.cluster);
    relay.intercept(
      (request, response) => request.url!.includes("/deployments/it") && Boolean(response.end(JSON.stringify(stored))),
    );
    return (await (await openApi(relay.kubeconfig)).get(`deployment/${namespace}/it`)).rollingUpdateStrategy;
  },
  async "deployment-replica-sets"({ deployment, replicaSets }, namespace) {
    const withSelector = ({ template }) => ({
      spec: { template, selector: { matchLabels: template.metadata.labels } },
    });
    const owner = await stage.put("Deployment", { namespace, name: "it" }, withSelector(deployment.spec));
    let last = 0;
    for (const { metadata, spec } of replicaSets.toSorted((a, b) =>
      a.metadata.creationTimestamp.localeCompare(b.metadata.creationTimestamp),
    )) {
      // The API server sets the time of creation, in whole seconds.
      await expect.poll(() => Date.now()).toBeGreaterThan(last + 1000);
      const owned = {
        namespace,
        name: metadata.name,
        labels: spec.template.metadata.labels,
        ownerReferences: controlledBy(owner),
      };
      last = Date.parse((await stage.put("ReplicaSet", owned, withSelector(spec))).metadata.creationTimestamp);
    }
    const { newReplicaSet, oldReplicaSetList } = await get(`deployment/${namespace}/it`);
    return { new: nameOf(newReplicaSet), old: oldReplicaSetList.replicaSets.map(nameOf) };
  },
  async logs({ podId, container, raw }, namespace) {
    // No kubelet sends lines without the timestamps that were asked for, so the relay plays one.
    await putPod({ namespace, name: podId }, { spec: { containers: containers(container) } });
    const relay = await faultRelay(stage.cluster);
    relay.intercept((request, response) => request.url!.includes("/log?") && Boolean(response.end(raw)));
    return (await openApi(relay.kubeconfig)).get(`pod/${namespace}/${podId}/log`);
  },
  "rc-pod-containers": async (input, namespace) =>
    get(`${await controllerWith(namespace, input)}/podcontainer?limit=${input.limit}`),
  async "pod-columns"(pod, namespace) {
    await putPod({ namespace, name: "it" }, pod);
    const [listed] = (await get(`pod/${namespace}`)).pods;
    expect(await get(`pod/${namespace}/it`)).toMatchObject(listed);
    return listed;
  },
};

function withinTolerance(expected) {
  if (typeof expected === "number" && !Number.isInteger(expected)) return expect.closeTo(expected, 3);
  if (typeof expected !== "object" || expected === null || Array.isArray(expected)) return expected;
  return Object.fromEntries(Object.entries(expected).map(([key, value]) => [key, withinTolerance(value)]));
}

describe.skipIf(!sharedDir)("the Dashboard's vectors", () => {
  beforeAll(async () => {
    stage = await openStage();
    return stage.close;
  });

  test("each have a rule here or among those of deploying", () => {
    expect(new Set(vectors.map(({ rule }) => rule))).toEqual(new Set([...Object.keys(RULES), ...DEPLOY_RULES]));
  });

  for (const { id, rule, input, expected } of vectors.filter((vector) => !DEPLOY_RULES.includes(vector.rule))) {
    test(`${id}`, async () => {
      expect(await RULES[rule](input, await stage.newNamespace())).toMatchObject(withinTolerance(expected));
    });
  }
});
