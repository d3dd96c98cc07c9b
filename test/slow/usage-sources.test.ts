// Nodes and a broken API service would disturb other tests, so these have a cluster to themselves.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { SIMULATED_NODE_LABEL } from "../../src/model/simulated-node.ts";
import { openApi } from "../support/api.ts";
import { ownCluster, type OwnCluster } from "../support/cluster.ts";
import { grant, IMAGE, object, READ, unique } from "../support/objects.ts";
import { kubeletText, usageCells, usageSources } from "../support/usage-sources.ts";

const timing = { sampleMs: 300 };
const METRICS_RULE = { apiGroups: ["metrics.k8s.io"], resources: ["pods"], verbs: ["list"] };
const PODS_RULE = { resources: ["pods"], verbs: READ };

let cluster: OwnCluster;
const asList = (items: object[]) => ({ input: JSON.stringify({ apiVersion: "v1", kind: "List", items }) });
const create = (...items: object[]) =>
  cluster.kubectl(["create", "--validate=false", "-o", "json", "-f", "-"], asList(items));

/** It has no address, so the API server could not dial it even if it were asked to. */
function node(name: string, { ready = "True", labels = {} } = {}) {
  const status = { conditions: [{ type: "Ready", status: ready }], allocatable: { cpu: "4", memory: "8Gi" } };
  return object("v1", "Node", { name, labels }, { status });
}

function podOf(namespace: string, name: string, { owner = null, resources = [{}], nodeName = "node-a" } = {}) {
  const containers = resources.map((own, index) => ({ name: `c${index}`, image: IMAGE, resources: own }));
  return object("v1", "Pod", { namespace, name, ownerReferences: ownedBy(owner) }, { spec: { nodeName, containers } });
}

function ownedBy(owner) {
  const { apiVersion, kind, metadata } = owner ?? {};
  return owner ? [{ apiVersion, kind, name: metadata.name, uid: metadata.uid, controller: true }] : [];
}

async function run(...pods: ReturnType<typeof podOf>[]) {
  await create(...pods);
  const running = pods.map((pod) => ({ ...pod, status: { phase: "Running" } }));
  await cluster.kubectl(["apply", "--server-side", "--subresource", "status", "-f", "-"], asList(running));
}

function workload(kind: string, namespace: string, name: string, owner?: object) {
  const labels = { app: name };
  const template = { metadata: { labels }, spec: { containers: [{ name: "main", image: IMAGE }] } };
  const spec = { selector: { matchLabels: labels }, template };
  return object("apps/v1", kind, { namespace, name, ownerReferences: ownedBy(owner) }, { spec });
}

beforeAll(async () => {
  cluster = await ownCluster();
  await create(node("node-a"), node("node-b"));
  const namespaces = ["shop", "other"].map((name) => object("v1", "Namespace", { name }));
  await create(...namespaces, workload("Deployment", "shop", "asleep"));
  const deployment = JSON.parse(await create(workload("Deployment", "shop", "web")));
  const owner = JSON.parse(await create(workload("ReplicaSet", "shop", "web-1", deployment)));
  const sized = (memory: string, limits: object) => ({ requests: { cpu: "100m", memory }, limits });
  await run(
    podOf("shop", "milli", { owner, resources: [sized("1288490188800m", { cpu: "1", memory: "2Gi" })] }),
    podOf("shop", "kilo", { owner, resources: [sized("500k", { cpu: "500m", memory: "1Mi" })] }),
    podOf("shop", "gibi", { owner, resources: [sized("1Gi", { cpu: "1", memory: "1Gi" }), { limits: { cpu: "1" } }] }),
    podOf("shop", "unheard"),
    podOf("other", "theirs", { nodeName: "node-b" }),
  );
  await create(podOf("shop", "waiting"));
}, 120_000);
afterAll(() => cluster?.stop());

async function withMetricsApi(user?: string, namespaces: string[] = []) {
  const sources = await usageSources(cluster, { user });
  sources.pods = {
    "shop/milli": [{ cpu: "123456n", memory: "1288490188800m" }],
    "shop/kilo": [{ cpu: "1", memory: "500k" }],
    "shop/gibi": [
      { cpu: "250000000n", memory: "1048575Ki" },
      { cpu: "1500u", memory: "1Ki" },
    ],
    "other/theirs": [{ cpu: "7m", memory: "7Mi" }],
  };
  sources.nodes = { "node-a": { cpu: "1500m", memory: "3Gi" } };
  return { sources, api: await openApi(sources.kubeconfig, { timing, namespaces }) };
}

describe("from metrics.k8s.io", () => {
  test("F16: quantities are right in cells, sums and sorting, and what is missing sorts lowest", async () => {
    const { sources, api } = await withMetricsApi();
    const list = (query: string) => api.get(`resources/pods?namespace=shop&${query}`);
    await expect
      .poll(async () => usageCells(await list("sort=Memory")))
      .toEqual([
        ["unheard", "<unknown>", "<unknown>"],
        ["waiting", "<none>", "<none>"],
        ["kilo", "1000m", "488Ki"],
        ["gibi", "252m", "1Gi"],
        ["milli", "1m", "1.2Gi"],
      ]);
    const byCpu = await list("sort=cpu&order=desc&offset=1&limit=3");
    expect([byCpu.total, ...byCpu.rows.map(({ name }) => name)]).toEqual([5, "gibi", "milli", "unheard"]);
    expect(byCpu.columns.filter(({ extra }) => extra)).toEqual(byCpu.columns.slice(-2));
    expect(byCpu.columns.at(-2)).toMatchObject({ name: "CPU", description: expect.stringContaining("metrics.k8s.io") });
    expect((await api.request("resources/pods?sort=Disk")).body.message).toContain("CPU, Memory");

    const deployments = await api.watchList("deployments.apps", { sort: "CPU", order: "desc" });
    await expect
      .poll(() => usageCells(deployments.data))
      .toEqual([
        ["web", "1252m", "2.2Gi"],
        ["asleep", "<none>", "<none>"],
      ]);
    const report = await api.get("resources/deployments.apps/web/usage?namespace=shop");
    expect(report).toMatchObject({ source: "metrics.k8s.io", running: 3, sampled: 3 });
    expect(report.cpu).toMatchObject({ current: expect.closeTo(1251.623), request: 1300, limit: 3500 });
    expect(report.cpu.history.at(-1).value).toBeCloseTo(report.cpu.current);
    expect(report.memory.request).toBeCloseTo(2.2 * 2 ** 30 + 500_000);
    expect(report.memory.limit).toBeUndefined();

    expect(sources.requests(/proxy/)).toEqual([]);
  });

  test("a node is measured against its allocatable, and costs no list of pods", async () => {
    const { sources, api } = await withMetricsApi();
    const view = await api.subscribe("usage", { resource: "nodes", name: "node-a" });
    await expect
      .poll(() => view.data)
      .toMatchObject({ cpu: { current: 1500, allocatable: 4000 }, memory: { current: 3 * 2 ** 30 } });
    expect(usageCells(await api.get("resources/nodes"))).toEqual([
      ["node-a", "1500m", "3Gi"],
      ["node-b", "<unknown>", "<unknown>"],
    ]);
    expect(sources.requests(/\/pods/)).toEqual([]);
  });

  test("history builds up between requests, and a pod made again under its name starts afresh", async () => {
    const { sources, api } = await withMetricsApi();
    await run(podOf("other", "again"));
    const history = async () =>
      (await api.get("resources/pods/again/usage?namespace=other")).cpu.history.map(({ value }) => value);
    let atMs = Date.now();
    sources.timestamp = () => new Date(atMs).toISOString();
    const measure = async (cpu: string, stepMs: number) => {
      [sources.pods["other/again"], atMs] = [[{ cpu, memory: "1Mi" }], atMs + stepMs];
      const before = sources.requests(/v1beta1\/pods/).length;
      await expect.poll(() => sources.requests(/v1beta1\/pods/).length).toBeGreaterThan(before + 1);
    };
    expect(await history()).toEqual([]);
    for (const cpu of ["1m", "2m"]) await measure(cpu, 15_000);
    expect(await history()).toEqual([1, 2]);

    // The source goes on serving the old pod's last sample for a while.
    await measure("2m", -60_000);
    await cluster.kubectl(["delete", "pod", "again", "-n", "other", "--force"]);
    await run(podOf("other", "again"));
    await measure("2m", 0);
    expect(await history()).toEqual([]);
    await measure("3m", 120_000);
    expect(await history()).toEqual([3]);
    await cluster.kubectl(["delete", "pod", "again", "-n", "other", "--force"]);
  });

  test("a user gets usage only where they may read the source, and loses it with the right", async () => {
    const user = unique("tenant");
    const metricsGrant = grant(user, "shop", METRICS_RULE);
    await cluster.apply(...grant(user, "shop", PODS_RULE), ...grant(user, "other", PODS_RULE), ...metricsGrant);
    const { sources, api } = await withMetricsApi(user);
    const view = await api.watchList("pods", { namespaces: ["shop", "other"], search: "i", sort: "CPU" });
    const cpuOf = (wanted: string) => usageCells(view.data)?.find(([name]) => name === wanted)[1];
    await expect.poll(() => [cpuOf("kilo"), cpuOf("theirs")]).toEqual(["1000m", "unavailable"]);
    expect(await api.get("resources/pods/theirs/usage?namespace=other")).toMatchObject({
      state: "unavailable",
      message: "You may list pods.metrics.k8s.io in only some namespaces.",
      cpu: { history: [] },
    });
    const asked = sources.requests(/metrics.k8s.io\/v1beta1\/|proxy/).map(({ url }) => url);
    expect(new Set(asked)).toEqual(new Set(["/apis/metrics.k8s.io/v1beta1/namespaces/shop/pods"]));
    expect((await api.request("resources/nodes/node-a/usage")).status).toBe(403);

    await cluster.kubectl(["delete", "-f", "-"], asList(metricsGrant));
    await expect.poll(() => cpuOf("kilo")).toBe("unavailable");
    expect((await api.get("resources/pods/kilo/usage?namespace=shop")).cpu.history).toEqual([]);
  });

  test("samples already kept are withheld once the right is gone, before the next round", async () => {
    const user = unique("former");
    const metricsGrant = grant(user, undefined, METRICS_RULE);
    await cluster.apply(...grant(user, undefined, PODS_RULE), ...metricsGrant);
    const sources = await usageSources(cluster, { user });
    sources.pods = { "shop/kilo": [{ cpu: "1", memory: "1Mi" }] };
    const api = await openApi(sources.kubeconfig, { timing: { sampleMs: 3600_000 } });
    const view = await api.subscribe("usage", { resource: "pods", namespace: "shop", name: "kilo" });
    await expect.poll(() => view.data?.cpu.current).toBe(1000);
    await cluster.kubectl(["delete", "-f", "-"], asList(metricsGrant));
    await expect.poll(() => view.data).toMatchObject({ state: "unavailable", cpu: { history: [] } });
  });

  test("workloads are listed for a user who may read their usage but not their pods", async () => {
    const user = unique("deployer");
    const apps = { apiGroups: ["apps"], resources: ["deployments", "replicasets"], verbs: READ };
    await cluster.apply(...grant(user, undefined, apps, METRICS_RULE));
    const { api } = await withMetricsApi(user);
    const view = await api.watchList("deployments.apps", { search: "web", sort: "Memory" });
    await expect.poll(() => usageCells(view.data)).toEqual([["web", "unavailable", "unavailable"]]);
    expect(view.data.columns.at(-1).description).toContain("You may not list pods");

    await cluster.apply(...grant(user, "default", PODS_RULE));
    await expect.poll(() => view.data.columns.at(-1).description).toContain("from metrics.k8s.io");
    expect(usageCells(view.data)).toEqual([["web", "unavailable", "unavailable"]]);
  });

  test("the route refuses what has no usage, and what is not there", async () => {
    const { api } = await withMetricsApi();
    const statusOf = async (path: string) => (await api.request(`resources/${path}/usage?namespace=shop`)).status;
    expect([await statusOf("configmaps/any"), await statusOf("pods/absent")]).toEqual([400, 404]);
  });
});

describe("from the kubelets", () => {
  test("they stand in for a failing metrics.k8s.io; a counter that resets gives no rate", async () => {
    const { sources, api } = await withMetricsApi();
    sources.isBroken = true;
    const startMs = Date.now();
    const counters = [100, 102.5, 1, 2];
    let step = 0;
    sources.kubelet = (name, response) => {
      const own = name === "node-a";
      // node-b claims a pod that is not its own.
      const [atMs, counter] = own ? [startMs + step * 10_000, counters[step++]] : [startMs + 600_000, 0];
      response.end(kubeletText(counter === undefined ? startMs : atMs, { "shop/kilo": [counter ?? 0, 4096] }));
    };
    const view = await api.subscribe("usage", { resource: "pods", namespace: "shop", name: "kilo" });
    await expect.poll(() => view.data?.memory.history.length).toBe(4);
    expect(view.data.source).toBe("kubelet");
    expect(view.data.cpu.history.map(({ value }) => value)).toEqual([250, 100]);
  });

  test("without nodes/proxy no kubelet is asked, and the missing right is named", async () => {
    const user = unique("viewer");
    await cluster.apply(...grant(user, undefined, { resources: ["pods", "nodes"], verbs: READ }));
    const sources = await usageSources(cluster, { user, metricsApi: false });
    const api = await openApi(sources.kubeconfig, { timing });
    await expect
      .poll(() => api.get("resources/nodes/node-a/usage"))
      .toMatchObject({ state: "unavailable", message: expect.stringContaining("You may not get nodes/proxy.") });
    expect(sources.requests(/proxy/)).toEqual([]);
  });

  test("sampling stops a while after its last holder has left", async () => {
    const sources = await usageSources(cluster, { metricsApi: false });
    sources.kubelet = (_name, response) => response.end(kubeletText(Date.now()));
    const api = await openApi(sources.kubeconfig, { timing: { ...timing, lingerMs: 100 } });
    const view = await api.watchList("nodes");
    await expect.poll(() => usageCells(view.data)?.[0][2]).toBe("2Gi");
    await expect.poll(() => sources.open(/nodes.*watch=/)).toHaveLength(1);
    view.socket.close();
    // Rounds hold the cache of nodes, so its watch lasts as long as they go on.
    await expect.poll(() => sources.open(/nodes.*watch=/)).toEqual([]);
  });

  test("a round is bounded in nodes, concurrency and size, says so, and prefers what is looked at", async () => {
    const names = Array.from({ length: 110 }, (_, index) => `zone-${100 + index}`);
    const simulated = node("a-simulated", { labels: { [SIMULATED_NODE_LABEL]: "true" } });
    await create(simulated, node("a-down", { ready: "False" }), ...names.map((name) => node(name)));
    const sources = await usageSources(cluster, { metricsApi: false });
    let [inFlight, mostInFlight] = [0, 0];
    sources.kubelet = (name, response) => {
      mostInFlight = Math.max(mostInFlight, ++inFlight);
      setImmediate(() => {
        inFlight -= 1;
        response.end(kubeletText(Date.now()) + "#".repeat(name === "node-b" ? 5 * 2 ** 20 : 0));
      });
    };
    const api = await openApi(sources.kubeconfig, { timing });
    const view = await api.watchList("nodes", { limit: 4 });
    await expect
      .poll(() => usageCells(view.data)?.map(([name, , memory]) => `${name} ${memory}`))
      .toEqual(["a-down unavailable", "a-simulated unavailable", "node-a 2Gi", "node-b unavailable"]);
    expect(view.data.columns.at(-1).description).toMatch(/Only 100 of 112 nodes.* node-b: The answer is over 4 MiB/);
    expect(new Set(sources.requests(/proxy/).map(({ url }) => url)).size).toBe(100);

    await expect.poll(async () => (await api.get("resources/nodes/zone-209/usage")).memory.current).toBe(2 ** 31);
    expect(mostInFlight).toBeLessThanOrEqual(8);
    expect(sources.requests(/a-(down|simulated)\/proxy/)).toEqual([]);
  });
});

test("F18: with metrics down and no kubelet, usage reads unavailable and every kind works", async () => {
  const service = { namespace: "default", name: "absent" };
  const spec = { group: "metrics.k8s.io", version: "v1beta1", service, groupPriorityMinimum: 1, versionPriority: 1 };
  await cluster.apply(object("apiregistration.k8s.io/v1", "APIService", { name: "v1beta1.metrics.k8s.io" }, { spec }));
  await cluster.kubectl(["wait", "--for", "condition=Available=False", "apiservice/v1beta1.metrics.k8s.io"]);
  const sources = await usageSources(cluster, { metricsApi: false });
  const api = await openApi(sources.kubeconfig, { timing });

  for (const resource of ["pods", "deployments.apps", "replicasets.apps", "nodes"]) {
    const cells = async () => usageCells(await api.get(`resources/${resource}`)).flatMap((row) => row.slice(1));
    await expect.poll(async () => new Set(await cells())).toEqual(new Set(["unavailable"]));
  }
  const report = () => api.get("resources/pods/kilo/usage?namespace=shop");
  await expect.poll(async () => (await report()).message).toMatch(/does not answer\. Kubelets: .*503/);
  expect((await report()).cpu).toEqual({ history: [], request: 100, limit: 500 });
  expect(await api.names("resources/namespaces")).toContain("shop");
});
