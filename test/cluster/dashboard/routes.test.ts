import { beforeAll, expect, test } from "vitest";
import { openApi, type Api } from "../../support/api.ts";
import { faultRelay } from "../../support/fault-relay.ts";
import { grant, READ, unique } from "../../support/objects.ts";
import { containers, controlledBy, controllerSpec, openStage, workloadSpec, type Stage } from "../../support/staged.ts";

let stage: Stage;
beforeAll(async () => {
  stage = await openStage();
  return stage.close;
});

const namesOf = (items) => items.map((item) => item.objectMeta.name);
const send = (api: Api, method: string, path: string, body?: unknown) =>
  api.request(path, {
    method,
    headers: { "content-type": "application/json" },
    body: typeof body === "string" ? body : JSON.stringify(body),
  });

async function podOf(owner, name: string, status: object = { phase: "Running" }) {
  const { namespace } = owner.metadata;
  const metadata = {
    namespace,
    name,
    labels: owner.spec.template.metadata.labels,
    ownerReferences: controlledBy(owner),
  };
  return stage.put("Pod", metadata, { spec: { containers: containers("app") }, status });
}

const warningOf = ({ kind, metadata: { namespace, name, uid } }, reason: string, lastTimestamp: string) =>
  stage.put(
    "Event",
    { namespace, name: unique(name) },
    { involvedObject: { kind, namespace, name, uid }, type: "Warning", reason, lastTimestamp },
  );

test("F17: a Deployment's pods are those of its ReplicaSets, whatever else its selector matches", async () => {
  const namespace = await stage.newNamespace();
  const selector = { matchExpressions: [{ key: "app", operator: "Exists" }] };
  const spec = workloadSpec({ app: "web" }, { replicas: 2, selector, strategy: { type: "Recreate" } });
  const deployment = await stage.put(
    "Deployment",
    { namespace, name: "web" },
    { spec, status: { replicas: 2, updatedReplicas: 1 } },
  );
  const set = await stage.put(
    "ReplicaSet",
    { namespace, name: "web-1", labels: { app: "web" }, ownerReferences: controlledBy(deployment) },
    { spec: workloadSpec({ app: "web" }) },
  );
  const looping = await podOf(set, "looping", { phase: "Running", conditions: [{ type: "Ready", status: "False" }] });
  await podOf(set, "lost", { phase: "Unknown" });
  const stranger = await stage.put(
    "Pod",
    { namespace, name: "stranger", labels: { app: "web" } },
    { spec: { containers: containers("app") } },
  );
  await warningOf(looping, "BackOff", "2026-01-02T00:00:00Z");
  await warningOf(deployment, "Own", "2026-01-03T00:00:00Z");
  await warningOf(stranger, "Foreign", "2026-01-04T00:00:00Z");

  const api = await openApi(stage.cluster.kubeconfig);
  const pods = {
    current: 2,
    desired: 2,
    running: 1,
    pending: 0,
    warnings: [{ reason: "BackOff", lastSeen: "2026-01-02T00:00:00Z" }],
  };
  expect((await api.get(`deployment/${namespace}`)).deployments).toMatchObject([{ pods, containerImages: ["app:1"] }]);
  expect(await api.get(`deployment/${namespace}/web`)).toMatchObject({
    selector: [],
    statusInfo: { replicas: 2, updated: 1, available: 0, unavailable: 0 },
    rollingUpdateStrategy: null,
    newReplicaSet: { objectMeta: { name: "web-1" }, pods: { running: 1 } },
    events: { namespace, events: [{ reason: "Own" }, { reason: "BackOff" }] },
  });
});

test("a StatefulSet is a pet set under both names, and Workloads pages each list by itself", async () => {
  const namespace = await stage.newNamespace();
  const set = await stage.put("StatefulSet", { namespace, name: "db" }, { spec: workloadSpec({ app: "db" }) });
  for (const name of ["db-2", "db-10", "db-1"]) await podOf(set, name);
  const api = await openApi(stage.cluster.kubeconfig);

  const detail = await api.get(`petset/${namespace}/db`);
  expect([detail.typeMeta.kind, namesOf(detail.podList.pods)]).toEqual(["petset", ["db-1", "db-10", "db-2"]]);
  expect(await api.get(`statefulset/${namespace}/db`)).toEqual(detail);
  const { podList, petSetList } = await api.get(`workload/${namespace}?itemsPerPage=2&page=2`);
  expect([namesOf(podList.pods), petSetList]).toEqual([["db-2"], { petSets: [], listMeta: { totalItems: 1 } }]);
  for (const odd of [
    "itemsPerPage=2",
    "itemsPerPage=x&page=1",
    "itemsPerPage=1.5&page=1",
    "itemsPerPage=1&page=-1&sortby=name",
  ]) {
    expect((await api.get(`pod/,%20${namespace},?${odd}`)).pods).toHaveLength(3);
  }
});

test("lists wait for a whole cache, make no request for a row, and fail rather than go stale", async () => {
  const namespace = await stage.newNamespace();
  for (let number = 0; number < 7; number++) {
    await podOf(
      await stage.put("ReplicaSet", { namespace, name: `set-${number}` }, { spec: workloadSpec({ app: "a" }) }),
      `pod-${number}`,
    );
  }
  const relay = await faultRelay(stage.cluster);
  const api = await openApi(relay.kubeconfig, { timing: { watch: { pageSize: 2 } } });
  expect((await api.get(`replicaset/${namespace}`)).replicaSets.map((set) => set.pods.running)).toEqual(
    Array(7).fill(1),
  );
  expect(relay.requests(new RegExp(namespace + "/"))).toEqual([]);

  await expect.poll(() => relay.open(/v1\/pods.*watch=true/)).toHaveLength(1);
  relay.intercept(
    (request, response) => request.url!.startsWith("/api/v1/pods") && Boolean(response.writeHead(500).end()),
  );
  relay.cut(/v1\/pods/);
  await expect.poll(async () => (await api.request(`replicaset/${namespace}`)).status).toBe(500);
});

test("G02: a user gets their own namespace, empty events where those are refused, and never a partial total", async () => {
  const [mine, theirs, user] = [await stage.newNamespace(), await stage.newNamespace(), unique("user")];
  for (const namespace of [mine, theirs]) {
    const set = await stage.put("ReplicaSet", { namespace, name: "set" }, { spec: workloadSpec({ app: "a" }) });
    await warningOf(await podOf(set, "pod", { phase: "Pending" }), "Failed", "2026-01-01T00:00:00Z");
  }
  await stage.put("Node", { name: user });
  await stage.cluster.apply(
    ...grant(user, mine, { apiGroups: ["", "apps"], resources: ["pods", "replicasets"], verbs: READ }),
    ...grant(user, undefined, { resources: ["nodes"], verbs: READ }),
  );
  const api = await openApi(stage.cluster.kubeconfigFor(user, { namespace: mine }));

  expect((await api.get("replicaset")).replicaSets).toMatchObject([
    { objectMeta: { namespace: mine }, pods: { pending: 1, warnings: [] } },
  ]);
  for (const path of [
    `pod/${theirs}`,
    `pod/${mine},${theirs}`,
    `pod/${theirs}/pod`,
    `node/${user}`,
    "namespace",
    `secret/${mine}`,
  ]) {
    expect([path, (await api.request(path)).body]).toMatchObject([path, { code: 403, reason: "Forbidden" }]);
  }
});

test("a workload whose pods the user may not list is refused, not counted as having none", async () => {
  const [mine, half, user] = [await stage.newNamespace(), await stage.newNamespace(), unique("user")];
  await stage.put("DaemonSet", { namespace: half, name: "agent" }, { spec: workloadSpec({ app: "a" }) });
  await stage.cluster.apply(
    ...grant(user, undefined, { apiGroups: ["apps"], resources: ["daemonsets"], verbs: READ }),
    ...grant(user, mine, { resources: ["pods"], verbs: READ }),
  );
  const api = await openApi(stage.cluster.kubeconfigFor(user, { namespace: mine }));
  expect((await api.request("daemonset")).body).toMatchObject({
    code: 403,
    message: expect.stringContaining(`pods in ${half}`),
  });
});

test("a ReplicationController scales, and is deleted with only the Services that are its alone", async () => {
  const namespace = await stage.newNamespace();
  const labels = { app: "web", team: "a", zone: "b" };
  const create = async () =>
    podOf(
      await stage.put("ReplicationController", { namespace, name: "web" }, { spec: controllerSpec(labels) }),
      unique("web"),
    );
  const first = await create();
  await stage.put("Deployment", { namespace, name: "other" }, { spec: workloadSpec({ team: "a" }) });
  await stage.put(
    "Pod",
    { namespace, name: "loose", labels: { zone: "b" } },
    { spec: { containers: containers("app") } },
  );
  const selectors = {
    own: { app: "web" },
    "by-template": { team: "a" },
    "by-pod": { zone: "b" },
    unrelated: { app: "db" },
    manual: {},
  };
  for (const [name, selector] of Object.entries(selectors))
    await stage.put("Service", { namespace, name }, { spec: { selector, ports: [{ port: 80 }] } });
  const api = await openApi(stage.cluster.kubeconfig);
  const path = `replicationcontroller/${namespace}/web`;
  const left = async () =>
    (await stage.cluster.kubectl(["get", "services", "-n", namespace, "-o", "name"])).match(/(?<=\/).+/g);

  expect(namesOf((await api.get(`${path}/service`)).services)).toEqual(["by-pod", "by-template", "own"]);
  expect(await send(api, "POST", `${path}/update/pod`, { replicas: 4 })).toMatchObject({ status: 202, text: "" });
  expect((await api.get(path)).podInfo.desired).toBe(4);
  for (const replicas of [-1, 1.5, "2", null])
    expect((await send(api, "POST", `${path}/update/pod`, { replicas })).status).toBe(400);

  expect((await send(api, "DELETE", `${path}?deleteServices=maybe`)).status).toBe(400);
  expect((await send(api, "DELETE", `${path}?deleteServices=false`, { deleteServices: true })).status).toBe(200);
  expect(await left()).toHaveLength(5);
  await stage.cluster.kubectl(["delete", "pod", first.metadata.name, "-n", namespace]);
  await create();
  expect(await send(api, "DELETE", path, { deleteServices: true })).toMatchObject({ status: 200, text: "" });
  expect(await left()).toEqual(["by-pod", "by-template", "manual", "unrelated"]);
  expect((await api.request(path, { method: "DELETE" })).status).toBe(404);
});

test("the raw verbs read, replace and delete an object unchanged", async () => {
  const namespace = await stage.newNamespace();
  const spec = workloadSpec({ app: "a" });
  await stage.put("StatefulSet", { namespace, name: "db" }, { spec });
  await stage.put("Secret", { namespace, name: "login" }, { stringData: { password: "hunter2" } });
  await stage.put("Node", { name: namespace });
  const api = await openApi(stage.cluster.kubeconfig);
  const path = `petset/namespace/${namespace}/name/db`;
  const stored = await api.get(path);

  const edited = JSON.stringify(stored).replace(
    '"terminationGracePeriodSeconds":30',
    '"terminationGracePeriodSeconds":9007199254740993',
  );
  expect(await send(api, "PUT", path, edited)).toMatchObject({ status: 200, text: "" });
  expect((await api.request(path)).text).toContain(":9007199254740993");
  expect((await send(api, "PUT", path, stored)).status).toBe(409);
  const elsewhere = (metadata: object) => ({ ...stored, metadata: { ...stored.metadata, ...metadata } });
  for (const body of [
    elsewhere({ name: "other" }),
    elsewhere({ namespace: "default" }),
    "{hunter2",
    "[".repeat(101),
    undefined,
  ]) {
    expect(await send(api, "PUT", path, body)).toMatchObject({
      status: 400,
      text: expect.not.stringContaining("hunter2"),
    });
  }

  expect((await api.get(`secret/namespace/${namespace}/name/login`)).data).toEqual({ password: btoa("hunter2") });
  expect(await api.get(`secret/${namespace}`)).toEqual({
    secrets: ["login"],
    items: [{ objectMeta: expect.anything(), typeMeta: { kind: "secret" } }],
  });
  expect((await api.get(`node/namespace/_/name/${namespace}`)).kind).toBe("Node");
  expect((await api.request(`cronjob/namespace/${namespace}/name/db`)).status).toBe(404);
  expect((await send(api, "DELETE", `statefulset/namespace/${namespace}/name/db`)).status).toBe(200);
  expect((await api.request(path)).status).toBe(404);
});

test("a pod on a node that does not answer goes only when it is forced to", async () => {
  const namespace = await stage.newNamespace();
  await stage.put("Pod", { namespace, name: "stuck" }, { spec: { nodeName: "dead", containers: containers("app") } });
  const api = await openApi(stage.cluster.kubeconfig);
  const path = `resources/pods/stuck?namespace=${namespace}`;
  await api.request(path, { method: "DELETE" });
  expect((await api.request(path)).status).toBe(200);
  await api.request(`${path}&force=true`, { method: "DELETE" });
  expect((await api.request(path)).status).toBe(404);
});

test("a node has the events that name it by UID or by name, and the server tells its time", async () => {
  const node = await stage.put("Node", { name: unique("node") });
  const { name } = node.metadata;
  const about = (uid: string, reason: string, lastTimestamp: string) =>
    stage.put(
      "Event",
      { namespace: "default", name: unique("event") },
      { involvedObject: { kind: "Node", name, uid }, reason, lastTimestamp },
    );
  await about(node.metadata.uid, "ByUid", "2026-01-01T00:00:00Z");
  await about(name, "ByName", "2026-01-02T00:00:00Z");
  await about("an-earlier-node", "Namesake", "2026-01-03T00:00:00Z");
  const api = await openApi(stage.cluster.kubeconfig);
  expect(await api.get(`node/${name}`)).toMatchObject({
    externalID: name,
    eventList: { namespace: "", events: [{ reason: "ByName" }, { reason: "ByUid" }] },
  });

  const [before, { serverTime }, after] = [Date.now(), await api.get("appconfig"), Date.now()];
  expect([before <= serverTime, serverTime <= after]).toEqual([true, true]);
});
