import { beforeAll, expect, test } from "vitest";
import { openApi } from "../../support/api.ts";
import { sharedCluster } from "../../support/cluster.ts";
import { faultRelay } from "../../support/fault-relay.ts";
import { configMap, grant, idlePod, object, READ, unique } from "../../support/objects.ts";

const cluster = sharedCluster();
const MARKER = "marker-of-another-team";
let [mine, second, theirs] = ["", "", ""];

beforeAll(async () => {
  [mine, second, theirs] = await Promise.all(["mine", "second", "theirs"].map(cluster.newNamespace));
  await cluster.apply(idlePod(mine, "my-pod"), idlePod(second, "second-pod"), idlePod(theirs, MARKER));
});

async function userWith(...grants: [namespace: string | undefined, rule: object][]) {
  const user = unique("user");
  const objects = grants.flatMap(([namespace, rule]) => grant(user, namespace, rule));
  await cluster.apply(...objects);
  const revoke = () =>
    cluster.kubectl(["delete", "-f", "-"], { input: objects.map((one) => JSON.stringify(one)).join("\n") });
  return { user, revoke };
}
const READ_PODS = { resources: ["pods"], verbs: READ };

test("F10, G02: a user with one namespace sees it with no set-up, and nothing of any other", async () => {
  const { user } = await userWith([mine, { apiGroups: ["*"], resources: ["*"], verbs: ["*"] }]);
  const api = await openApi(cluster.kubeconfigFor(user, { namespace: mine }));

  expect(await api.get("resources/pods")).toMatchObject({
    total: 1,
    rows: [{ name: "my-pod" }],
    visibleNamespaces: [mine],
  });
  expect(await api.get("namespace-choices")).toEqual({ names: [mine], complete: false });
  expect(await api.get("cluster")).toMatchObject({ user, defaultNamespace: mine });
  const overview = await api.get("overview");
  expect(overview.counts).toContainEqual(expect.objectContaining({ resource: "pods", total: 1 }));
  expect(overview.skipped).toMatchObject([{ resource: "nodes", problem: { code: 403 } }]);

  expect((await api.get(`resources/pods?search=${MARKER}`)).total).toBe(0);
  expect(await api.get(`resources/pods?namespace=${mine},${theirs}`)).toMatchObject({
    total: 1,
    deniedNamespaces: [theirs],
  });
  expect((await api.get(`overview?namespace=${mine},${theirs}`)).unread).toEqual([
    { namespace: theirs, resources: expect.arrayContaining(["pods"]) },
  ]);
  const refused = [
    `resources/pods?namespace=${theirs}`,
    `resources/pods/${MARKER}?namespace=${theirs}`,
    `resources/pods/${MARKER}/log?namespace=${theirs}`,
    // A namespace's admin must not pass for a cluster-scoped kind by naming that namespace.
    `resources/nodes?namespace=${mine}`,
  ];
  for (const path of refused) expect([path, (await api.request(path)).status]).toEqual([path, 403]);
  expect(await api.get(`access?verb=list&resource=nodes&namespace=${mine}`)).toEqual({
    allowed: false,
    reason: "You may not list nodes.",
  });
  expect(await api.get(`access?verb=delete&resource=pods&namespace=${mine}&name=my-pod`)).toMatchObject({
    allowed: true,
  });
});

test("a user whose context has no namespace is told to name one, which is then remembered", async () => {
  const { user } = await userWith([mine, READ_PODS], [second, READ_PODS]);
  const api = await openApi(cluster.kubeconfigFor(user));
  expect((await api.request("resources/pods")).body).toMatchObject({
    code: 403,
    message: expect.stringContaining("name it"),
  });

  expect(await api.names(`resources/pods?namespace=${second}`)).toEqual(["second-pod"]);
  await api.request(`resources/pods?namespace=${theirs}`);
  expect(await api.names("resources/pods")).toEqual(["second-pod"]);
  expect((await api.get("namespace-choices")).names).toEqual(["default", second]);

  const withFlags = await openApi(cluster.kubeconfigFor(user), { namespaces: [mine, second, theirs] });
  expect(await withFlags.names("resources/pods?wait=true")).toEqual(["my-pod", "second-pod"]);
});

test("a user who may list namespaces finds their own among them", async () => {
  const { user } = await userWith(
    [undefined, { resources: ["namespaces"], verbs: READ }],
    [mine, READ_PODS],
    [second, READ_PODS],
  );
  const api = await openApi(cluster.kubeconfigFor(user));
  expect(await api.get("resources/pods?wait=true")).toMatchObject({ total: 2, visibleNamespaces: [mine, second] });
});

test("F11: without the watch verb, rows appear by polling and are marked so", async () => {
  const { user } = await userWith([undefined, { resources: ["namespaces"], verbs: ["get", "list"] }]);
  const view = await (await openApi(cluster.kubeconfigFor(user))).watchList("namespaces", { search: user });
  await expect.poll(() => view.data).toMatchObject({ freshness: "polling", total: 0 });
  await cluster.apply(object("v1", "Namespace", { name: user }));
  await expect.poll(() => view.data).toMatchObject({ freshness: "polling", rows: [{ name: user }] });
});

test("G02: a revoked right stops open views, although the API server keeps their watches open", async () => {
  const { user, revoke } = await userWith([mine, { resources: ["configmaps"], verbs: READ }]);
  await cluster.apply(configMap(mine, "before"));
  const api = await openApi(cluster.kubeconfigFor(user, { namespace: mine }));
  const list = await api.watchList("configmaps");
  const one = await api.subscribe("object", { resource: "configmaps", namespace: mine, name: "before" });
  await expect.poll(list.names).toContain("before");
  await expect.poll(() => one.data?.object.metadata.name).toBe("before");

  await revoke();
  await expect.poll(() => [list.problem?.code, one.problem?.code]).toEqual([403, 403]);
  await cluster.apply(configMap(mine, MARKER));
  expect((await api.request("resources/configmaps")).status).toBe(403);
  expect(JSON.stringify(list.messages)).not.toContain(MARKER);

  await cluster.apply(...grant(user, mine, { resources: ["configmaps"], verbs: READ }));
  await expect.poll(list.names).toContain(MARKER);
});

test("G02: when rights cannot be checked, cached rows are refused", async () => {
  const relay = await faultRelay(cluster);
  const api = await openApi(relay.kubeconfig);
  expect(await api.names(`resources/pods?namespace=${theirs}`)).toEqual([MARKER]);
  relay.intercept(
    (request, response) => request.url!.includes("accessreviews") && Boolean(response.writeHead(500).end()),
  );
  await expect.poll(async () => (await api.request(`resources/pods?namespace=${theirs}`)).status).toBe(500);
});

test("namespaces that were searched in vain are not asked about again and again", async () => {
  const { user } = await userWith([undefined, { resources: ["namespaces"], verbs: READ }], [mine, READ_PODS]);
  const relay = await faultRelay(cluster);
  relay.intercept((request) => !(request.headers["impersonate-user"] = user));
  const view = await (await openApi(relay.kubeconfig)).watchList("pods");
  await expect.poll(view.names).toEqual(["my-pod"]);
  const reviewsOf = (namespace: string) =>
    relay.requests(/accessreviews/).filter(({ body }) => body.includes(namespace)).length;
  await expect.poll(() => reviewsOf(mine)).toBeGreaterThan(2);
  expect(reviewsOf(theirs)).toBe(1);

  const failing = await openApi(relay.kubeconfig, { namespaces: [mine] });
  relay.intercept((request, response) => {
    request.headers["impersonate-user"] = user;
    return request.url!.startsWith("/api/v1/namespaces?") && Boolean(response.writeHead(500).end());
  });
  expect(await failing.get("resources/pods")).toMatchObject({ total: 1, visibleNamespaces: [mine] });
});

test("past the limit on watches, further namespaces are polled", async () => {
  const { user } = await userWith([mine, READ_PODS], [second, READ_PODS]);
  const timing = { watch: { maxNamespaceWatches: 1 } };
  const api = await openApi(cluster.kubeconfigFor(user), { namespaces: [mine, second], timing });
  expect(await api.get("resources/pods?wait=true")).toMatchObject({ total: 2, freshness: "polling" });
  expect(await api.get(`resources/pods?namespace=${mine}`)).toMatchObject({ total: 1, freshness: "live" });
});
