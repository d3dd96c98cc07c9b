import { expect, onTestFinished, test } from "vitest";
import { openApi } from "../../support/api.ts";
import { ownCluster, sharedCluster } from "../../support/cluster.ts";
import { faultRelay } from "../../support/fault-relay.ts";
import { crd, installCrds, object, unique } from "../../support/objects.ts";

const cluster = sharedCluster();
const newGroup = () => `${unique("group")}.example.com`;

test("kinds follow a CRD that is created, deleted and created again", async () => {
  const [group, namespace] = [newGroup(), await cluster.newNamespace("crds")];
  const resource = `widgets.${group}`;
  const api = await openApi(cluster.kubeconfig);
  const [kinds, list] = [await api.subscribe("kinds"), await api.watchList(resource)];
  const isListed = () => kinds.data?.kinds.some((kind) => kind.resource === resource);
  await expect.poll(() => [isListed(), list.problem?.code]).toEqual([false, 404]);
  list.socket.close();

  for (const name of ["first", "second"]) {
    await installCrds(cluster, crd(group, "Widget"));
    await expect.poll(isListed, { timeout: 10_000 }).toBe(true);
    await cluster.apply(object(`${group}/v1`, "Widget", { namespace, name }));
    const view = await api.watchList(resource);
    await expect.poll(view.names).toEqual([name]);
    await cluster.kubectl(["delete", "crd", resource]);
    await expect.poll(() => [isListed(), view.problem?.code], { timeout: 10_000 }).toEqual([false, 404]);
    view.socket.close();
  }
});

test("F28, F29: a kind is kept apart from its namesake, at the version that kubectl uses", async () => {
  const [a, b, namespace] = [newGroup(), newGroup(), await cluster.newNamespace("twins")];
  await installCrds(cluster, crd(a, "Cluster", { versions: ["v1alpha1", "v1"] }), crd(b, "Cluster"));
  await cluster.apply(...[a, b].map((group) => object(`${group}/v1`, "Cluster", { namespace, name: "one" })));
  const api = await openApi(cluster.kubeconfig);
  const path = (group: string) => `resources/clusters.${group}/one?namespace=${namespace}`;

  expect((await api.get(path(a))).apiVersion).toBe(`${a}/v1`);
  expect((await api.request(path(b), { method: "DELETE" })).status).toBe(204);
  expect([await api.names(`resources/clusters.${a}`), await api.names(`resources/clusters.${b}`)]).toEqual([
    ["one"],
    [],
  ]);
});

test("F30: an open list takes a changed CRD's columns and goes on, and other kinds stay cached", async () => {
  const [group, namespace] = [newGroup(), await cluster.newNamespace("columns")];
  const columns = ["Size", "Colour"].map((name) => ({ name, type: "string", jsonPath: `.spec.${name}` }));
  const widget = (name: string) =>
    object(`${group}/v1`, "Widget", { namespace, name }, { spec: { Size: "big", Colour: "red" } });
  await installCrds(cluster, crd(group, "Widget", { columns }));
  await cluster.apply(widget("old"));
  const relay = await faultRelay(cluster);
  const api = await openApi(relay.kubeconfig);
  const [view] = [await api.watchList(`widgets.${group}`), await api.watchList("nodes")];
  const table = () =>
    view.data && [view.data.columns.map((column) => column.name), ...view.data.rows.map((row) => row.cells)];
  await expect.poll(table).toEqual([
    ["Name", "Size", "Colour"],
    ["old", "big", "red"],
  ]);

  await cluster.apply(crd(group, "Widget", { columns: columns.slice(1) }));
  await cluster.apply(widget("new"));
  await expect.poll(table).toEqual([
    ["Name", "Colour"],
    ["new", "red"],
    ["old", "red"],
  ]);
  expect(relay.requests(/nodes.*limit=/)).toHaveLength(1);
});

// A broken API service holds up every namespace's deletion, so this one has a cluster to itself.
test("F18: a broken aggregated API is reported and spoils nothing, with either form of discovery", async () => {
  const own = await ownCluster();
  onTestFinished(own.stop);
  const spec = {
    group: "metrics.k8s.io",
    version: "v1beta1",
    service: { namespace: "default", name: "absent" },
    groupPriorityMinimum: 100,
    versionPriority: 100,
  };
  await own.apply(object("apiregistration.k8s.io/v1", "APIService", { name: "v1beta1.metrics.k8s.io" }, { spec }));
  await own.kubectl(["wait", "--for", "condition=Available=False", "apiservice/v1beta1.metrics.k8s.io"]);

  const older = await faultRelay(own);
  older.intercept((request) => {
    if (request.headers.accept?.includes("apidiscovery")) request.headers.accept = "application/json";
    return false;
  });
  const answers = [];
  for (const kubeconfig of [own.kubeconfig, older.kubeconfig]) {
    const api = await openApi(kubeconfig);
    await expect
      .poll(async () => (await api.get("kinds")).unavailable)
      .toMatchObject([{ groupVersion: "metrics.k8s.io/v1beta1" }]);
    expect(await api.names("resources/namespaces")).toContain("default");
    expect((await api.request("resources/pods.metrics.k8s.io")).status).toBe(503);
    answers.push((await api.get("kinds")).kinds);
  }
  expect(older.requests(/^\/apis\/apps\/v1$/).length).toBeGreaterThan(0);
  expect(answers[1]).toEqual(answers[0]);
});
