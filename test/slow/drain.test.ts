import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { openApi } from "../support/api.ts";
import { accessibilityViolations, consoleForTest, expectText, setUpBrowser } from "../support/browser.ts";
import { chromiumPath, ownCluster, type OwnCluster } from "../support/cluster.ts";
import { faultRelay } from "../support/fault-relay.ts";
import { grant, object, podSpec, READ } from "../support/objects.ts";
import { post, read, workload } from "../support/operations.ts";

const namespace = "default";
let cluster: OwnCluster;
let node: string;
let path: string;

beforeAll(async () => {
  cluster = await ownCluster({ node: "simulated" });
  node = (await read(cluster, namespace, "nodes")).items[0].metadata.name;
  path = `resources/nodes/${node}`;
  await cluster.apply(
    object("v1", "ServiceAccount", { namespace, name: "default" }),
    workload("DaemonSet", namespace, "agent"),
  );
  await cluster.apply(boundPod("static", { annotations: { "kubernetes.io/config.mirror": "1" } }));
  await cluster.kubectl(["rollout", "status", "daemonset/agent"]);
});
afterAll(() => cluster?.stop());

const SCRATCH = { volumes: [{ name: "scratch", emptyDir: {} }] };

function boundPod(name: string, metadata: object = {}, spec: object = {}) {
  return object(
    "v1",
    "Pod",
    { namespace, name, ...metadata },
    { spec: podSpec("sleep 3600", { nodeName: node, ...spec }) },
  );
}

function budget(minAvailable: number) {
  const spec = { minAvailable, selector: { matchLabels: { app: "statefulset-guarded" } } };
  return object("policy/v1", "PodDisruptionBudget", { namespace, name: "guard" }, { spec });
}

/** A schedulable node with `guarded-0`, which its budget holds, and these pods. */
async function fillNode(...pods: object[]) {
  await cluster.kubectl(["uncordon", node]);
  await cluster.apply(workload("StatefulSet", namespace, "guarded"), budget(1), ...pods);
  await cluster.kubectl(["wait", "pdb/guard", "--for=jsonpath={.status.currentHealthy}=1"]);
}

const isCordoned = async () => (await read(cluster, namespace, "node", node)).spec.unschedulable === true;
const shortName = (name: string) => name.replace(/^agent-.*/, "agent");
const podsOnNode = async () =>
  (await read(cluster, namespace, "pods", `--field-selector=spec.nodeName=${node}`)).items.map(({ metadata }) =>
    shortName(metadata.name),
  );
const statesOf = (data) => Object.fromEntries(data?.drain?.evictions.map(({ name, state }) => [name, state]) ?? []);

test("a drain asks for consent, waits for a budget and a finalizer, and evicts what kubectl would", async () => {
  await fillNode(boundPod("bare", { finalizers: ["example.com/hold"] }), boundPod("scratch", {}, SCRATCH));
  const api = await openApi(cluster.kubeconfig);
  const { pods } = await api.get(`${path}/drain/plan`);
  expect(pods.map((pod) => [shortName(pod.name), pod.stays, pod.needs, pod.budgets])).toEqual([
    ["agent", "daemonSet", [], []],
    ["bare", undefined, ["force"], []],
    ["guarded-0", undefined, [], [{ name: "guard", disruptionsAllowed: 0 }]],
    ["scratch", undefined, ["force", "deleteEmptyDirData"], []],
    ["static", "mirror", [], []],
  ]);
  const flags = ["--ignore-daemonsets", "--force", "--delete-emptydir-data", "--dry-run=client"];
  const byKubectl = (await cluster.kubectl(["drain", node, ...flags])).match(/(?<=evicting pod default\/)\S+/g);
  expect(pods.filter((pod) => !pod.stays).map((pod) => pod.name)).toEqual(byKubectl);

  const refused = await post(api, `${path}/drain`, { force: true });
  expect(refused.body).toMatchObject({
    reason: "ConsentRequired",
    message: expect.stringContaining("default/scratch"),
  });
  expect(await isCordoned()).toBe(false);

  const start = () => post(api, `${path}/drain`, { force: true, deleteEmptyDirData: true });
  expect((await Promise.all([start(), start()])).map(({ status }) => status).sort((a, b) => a - b)).toEqual([202, 409]);
  const live = await api.subscribe("drain", { name: node });
  await expect
    .poll(() => statesOf(live.data))
    .toEqual({ bare: "terminating", "guarded-0": "blocked", scratch: "gone" });
  await expect.poll(() => live.data.drain.evictions[0].message).toContain("example.com/hold");
  expect(live.data.drain.evictions[1].message).toContain("disruption budget");
  expect(await isCordoned()).toBe(true);
  expect((await post(api, `${path}/uncordon`)).body.message).toContain("Cancel the drain first");

  await cluster.apply(budget(0));
  await expect.poll(() => statesOf(live.data)["guarded-0"]).toBe("gone");
  expect(live.data.drain.phase).toBe("draining");
  await cluster.kubectl(["patch", "pod/bare", "--type=merge", "-p", '{"metadata":{"finalizers":null}}']);
  await expect.poll(() => live.data.drain).toMatchObject({ phase: "drained", staying: 2 });
  expect(await podsOnNode()).toEqual(["agent", "static"]);

  await post(api, `${path}/uncordon`);
  expect(await isCordoned()).toBe(false);
  await expect.poll(() => live.data).toEqual({});
});

test("a drain outlasts a failing API server, and does not call a node empty that a pod has come to", async () => {
  await fillNode();
  const relay = await faultRelay(cluster);
  relay.intercept(({ url }, response) => url!.endsWith("/eviction") && Boolean(response.writeHead(503).end()));
  const api = await openApi(relay.kubeconfig);
  await post(api, `${path}/drain`, {});
  await expect.poll(async () => (await api.get(`${path}/drain`)).drain.evictions[0]?.message).toContain("503");
  await cluster.apply(boundPod("late"), budget(0));
  relay.intercept();
  await expect.poll(async () => (await api.get(`${path}/drain`)).drain.phase).toBe("incomplete");
  expect(statesOf(await api.get(`${path}/drain`))).toEqual({ "guarded-0": "gone", late: "failed" });
  await cluster.kubectl(["delete", "pod/late"]);
});

/** A drain that `guarded-0` holds up, through a relay. */
async function blockedDrain() {
  await fillNode();
  const relay = await faultRelay(cluster);
  const api = await openApi(relay.kubeconfig);
  await post(api, `${path}/drain`, {});
  const drain = async () => (await api.get(`${path}/drain`)).drain;
  const guarded = async () => (await drain()).evictions.find(({ name }) => name === "guarded-0");
  await expect.poll(guarded).toMatchObject({ state: "blocked" });
  return { relay, drain, guarded };
}

const LISTING = /^\/api\/v1\/pods\?fieldSelector=spec.nodeName/;

test("a gateway's 404 does not make a pod gone", async () => {
  const { relay, drain, guarded } = await blockedDrain();
  relay.intercept(({ url }, response) => url!.includes("/pods/guarded-0") && Boolean(response.writeHead(404).end()));
  await expect.poll(guarded).toMatchObject({ state: "blocked", message: expect.stringContaining("404") });
  relay.intercept(({ url }, response) => LISTING.test(url!) && Boolean(response.writeHead(404).end()));
  await expect.poll(drain).toMatchObject({ phase: "incomplete", evictions: [{ state: "blocked" }] });
});

test("a drain outlasts failed reads and evictions, needs no budgets, and reads no single pod", async () => {
  const { relay, drain, guarded } = await blockedDrain();
  const fail = (pattern: RegExp, code: number) =>
    relay.intercept(({ url }, response) => pattern.test(url!) && Boolean(response.writeHead(code).end()));
  fail(LISTING, 429);
  await expect.poll(drain).toMatchObject({ phase: "draining", message: expect.stringContaining("429") });
  fail(/\/nodes\//, 502);
  await expect.poll(drain).toMatchObject({ phase: "draining", message: expect.stringContaining("502") });
  fail(/eviction$/, 500);
  await expect.poll(guarded).toMatchObject({ state: "blocked", message: expect.stringContaining("500") });
  fail(/poddisruptionbudgets/, 500);
  const { pods } = await (await openApi(relay.kubeconfig)).get(`${path}/drain/plan`);
  expect(pods.find(({ name }) => name === "guarded-0").budgets).toEqual([]);
  await cluster.apply(budget(0));
  await expect.poll(drain).toMatchObject({ phase: "drained", message: "" });
  expect(relay.requests(/\/pods\/[^/]+$/)).toEqual([]);
});

test.each(["uncordoned", "replaced"])("a drain stops when the node is %s", async (what) => {
  const { relay, drain } = await blockedDrain();
  const namesake = JSON.stringify({ metadata: { name: node, uid: "another" }, spec: { unschedulable: true } });
  if (what === "uncordoned") await cluster.kubectl(["uncordon", node]);
  else relay.intercept(({ url }, response) => url!.endsWith(`/nodes/${node}`) && Boolean(response.end(namesake)));
  await expect.poll(drain).toMatchObject({ phase: "incomplete", message: expect.stringContaining(what) });
  expect(await podsOnNode()).toContain("guarded-0");
});

test("a drain takes the user's own rights, and is refused by --read-only and for a namesake", async () => {
  await fillNode();
  const nodes = { resources: ["nodes"], verbs: [...READ, "patch"] };
  const pods = { resources: ["pods"], verbs: READ };
  await cluster.apply(
    ...grant("tenant", undefined, nodes),
    ...grant("tenant", namespace, pods),
    ...grant("viewer", undefined, nodes, pods),
  );
  const [tenant, viewer, readOnly] = await Promise.all([
    openApi(cluster.kubeconfigFor("tenant")),
    openApi(cluster.kubeconfigFor("viewer")),
    openApi(cluster.kubeconfig, { readOnly: true }),
  ]);
  expect((await post(tenant, `${path}/drain`, {})).body.reason).toBe("Forbidden");
  expect((await post(readOnly, `${path}/drain`, {})).body.reason).toBe("ReadOnly");
  expect((await post(readOnly, `${path}/cordon`)).body.reason).toBe("ReadOnly");
  expect((await post(viewer, `${path}/drain?uid=another`, {})).status).toBe(409);
  expect((await post(viewer, `${path}/cordon?uid=another`)).status).toBe(409);
  expect((await post(viewer, `${path}/drain/cancel`)).status).toBe(404);
  expect(await isCordoned()).toBe(false);

  await post(viewer, `${path}/drain`, {});
  await expect
    .poll(async () => (await viewer.get(`${path}/drain`)).drain)
    .toMatchObject({
      phase: "incomplete",
      evictions: [{ name: "guarded-0", state: "failed", message: expect.stringContaining("pods/eviction") }],
    });
});

describe.skipIf(!chromiumPath)("in Chromium", () => {
  const open = setUpBrowser();

  test("a drain is previewed, survives a reload, and leaves the node cordoned when it is cancelled", async () => {
    await fillNode(boundPod("bare"));
    const page = await open(await consoleForTest(cluster), `/${path}`);
    const press = (name: string) => page.getByRole("button", { name, exact: true }).last().click();
    await press("Drain");
    const dialog = page.getByRole("dialog", { name: "Drain this Node?" });
    await expectText(dialog, "guarded-0 To be evicted; may wait for the budget guard");
    expect(await dialog.getByRole("button", { name: "Drain" }).isDisabled()).toBe(true);
    await dialog.getByLabel("Evict pods that no controller will replace").check();
    await expectText(dialog, `kubectl drain nodes/${node} --context=sandbox --ignore-daemonsets --force`);
    expect(await accessibilityViolations(page)).toEqual([]);
    await press("Drain");

    const panel = page.getByRole("region", { name: "Drain" });
    await expectText(panel, "bare Evicted");
    await page.reload();
    await expectText(panel, "guarded-0 Blocked");
    await panel.getByRole("link", { name: "Budget guard" }).waitFor();
    expect(await accessibilityViolations(page)).toEqual([]);
    await press("Cancel drain");
    await expectText(panel, "Cancelled The node stays cordoned");
    expect(await isCordoned()).toBe(true);
    expect(await podsOnNode()).toEqual(["agent", "guarded-0", "static"]);

    await press("Uncordon");
    await page.getByRole("dialog").getByRole("button", { name: "Uncordon" }).click();
    await panel.waitFor({ state: "detached" });
    expect(await isCordoned()).toBe(false);
  });
});
