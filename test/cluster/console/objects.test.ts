import { expect, test } from "vitest";
import { openApi } from "../../support/api.ts";
import { sharedCluster } from "../../support/cluster.ts";
import { configMap, crd, grant, idlePod, IMAGE, installCrds, object, unique } from "../../support/objects.ts";

const cluster = sharedCluster();

test("an open object follows its changes and its deletion through a watch", async () => {
  const namespace = await cluster.newNamespace("object");
  // RBAC allows a name that needs escaping in a path and in a field selector alike.
  const metadata = { namespace, name: "system:odd name,a=b?#" };
  const role = (labels: object) => object("rbac.authorization.k8s.io/v1", "Role", { ...metadata, labels });
  await cluster.apply(role({ step: "one" }));
  const api = await openApi(cluster.kubeconfig, { timing: { recheckMs: 600_000 } });
  const resource = "roles.rbac.authorization.k8s.io";
  const view = await api.subscribe("object", { resource, ...metadata });
  await expect
    .poll(() => view.data)
    .toMatchObject({ object: { kind: "Role", metadata: { labels: { step: "one" } } }, verdict: { health: "ok" } });

  await cluster.apply(role({ step: "two" }));
  await expect.poll(() => view.data.object.metadata.labels.step).toBe("two");
  const deleted = await api.request(
    `resources/${resource}/${encodeURIComponent(metadata.name)}?namespace=${namespace}`,
    { method: "DELETE" },
  );
  expect(deleted.status).toBe(204);
  await expect.poll(() => view.problem?.code).toBe(404);
});

test("a user who may only get an object still sees it change", async () => {
  const [namespace, user] = [await cluster.newNamespace("getter"), unique("getter")];
  await cluster.apply(
    configMap(namespace, "one"),
    ...grant(user, namespace, { resources: ["configmaps"], verbs: ["get"] }),
  );
  const view = await (
    await openApi(cluster.kubeconfigFor(user))
  ).subscribe("object", { resource: "configmaps", namespace, name: "one" });
  await expect.poll(() => view.data?.object.metadata.name).toBe("one");
  await cluster.apply(configMap(namespace, "one", { data: { key: "new" } }));
  await expect.poll(() => view.data.object.data).toEqual({ key: "new" });
});

test("G13: a Secret's values are in no answer, annotations included, until they are asked for", async () => {
  const namespace = await cluster.newNamespace("secrets");
  const annotations = { note: "rotate monthly", copy: "the password is hunter2-now" };
  const secret = object(
    "v1",
    "Secret",
    { namespace, name: "login", annotations },
    { stringData: { password: "hunter2-old" } },
  );
  await cluster.kubectl(["apply", "-f", "-"], { input: JSON.stringify(secret) });
  await cluster.kubectl([
    "patch",
    "secret/login",
    "-n",
    namespace,
    "-p",
    '{"stringData": {"password": "hunter2-now"}}',
  ]);
  const api = await openApi(cluster.kubeconfig);
  const path = `resources/secrets/login?namespace=${namespace}`;
  const view = await api.subscribe("object", { resource: "secrets", namespace, name: "login" });
  await expect.poll(() => view.data).toBeDefined();

  const answers = [await api.get(path), await api.get(`resources/secrets?namespace=${namespace}`), view.messages];
  expect(JSON.stringify(answers)).not.toMatch(/hunter2|aHVudGVyMi/);
  expect(answers[0]).toMatchObject({
    data: { password: "(hidden)" },
    metadata: { annotations: { note: "rotate monthly" } },
  });
  expect((await api.get("resources/secrets?search=hunter2")).total).toBe(0);
  expect((await api.get(`${path}&reveal=true`)).data.password).toBe(btoa("hunter2-now"));
  expect((await api.request(path, { method: "DELETE" })).text).toBe("");
});

test("delete refuses a namesake, and a request that names no namespace", async () => {
  const namespace = await cluster.newNamespace("delete");
  await cluster.apply(configMap(namespace, "one"));
  const api = await openApi(cluster.kubeconfigFor("admin", { namespace }));
  const { uid } = (await api.get("resources/configmaps/one")).metadata;
  const remove = async (query: string) =>
    (await api.request(`resources/configmaps/one?${query}`, { method: "DELETE" })).status;

  expect(await remove("")).toBe(400);
  for (const slip of ["dryRun=true", "context=staging"])
    expect(await remove(`namespace=${namespace}&${slip}`)).toBe(400);
  expect(await remove(`namespace=${namespace}&uid=another`)).toBe(409);
  expect(await remove(`namespace=${namespace}&uid=${uid}`)).toBe(204);
  expect(await remove(`namespace=${namespace}`)).toBe(404);
});

test("a Deployment owns its ReplicaSet and that one's pods, and has its own events", async () => {
  const api = await openApi(cluster.kubeconfig);
  const address = { resource: "deployments.apps", namespace: "demo", name: "web" };
  const { uid } = (await api.get("resources/deployments.apps/web?namespace=demo")).metadata;
  const owned = await api.subscribe("owned", { ...address, uid });
  await expect
    .poll(() => owned.data)
    .toMatchObject({
      groups: [
        { resource: "replicasets.apps", total: 1 },
        { resource: "pods", total: 2 },
      ],
      synced: true,
    });

  const subject = { group: "apps", kind: "Deployment", namespace: "demo", name: "web", uid };
  const events = await api.watchList("events", { namespaces: ["demo"], subject });
  await expect.poll(() => events.data?.rows.map((row) => row.cells[2])).toEqual(["ScalingReplicaSet"]);
});

test("a custom resource's owned objects are found among common kinds and its own group, through a cycle", async () => {
  const [namespace, group] = [await cluster.newNamespace("owned"), `${unique("owned")}.example.com`];
  await installCrds(cluster, crd(group, "Parent"), crd(group, "Child"));
  const api = await openApi(cluster.kubeconfig);
  const create = async (apiVersion: string, kind: string, ownerReferences: object[] = []) => {
    await cluster.apply(object(apiVersion, kind, { namespace, name: "one", ownerReferences }));
    const uid = await cluster.kubectl([
      "get",
      kind + (apiVersion === "v1" ? "" : `.${group}`),
      "one",
      "-n",
      namespace,
      "-o",
      "jsonpath={.metadata.uid}",
    ]);
    return { apiVersion, kind, name: "one", uid };
  };
  const parent = await create(`${group}/v1`, "Parent");
  const child = await create(`${group}/v1`, "Child", [parent]);
  await create("v1", "Secret", [child]);
  await create(`${group}/v1`, "Parent", [child]);

  const view = await api.subscribe("owned", { resource: `parents.${group}`, namespace, name: "one", uid: parent.uid });
  await expect.poll(() => view.data?.groups.map((found) => found.resource)).toEqual([`childs.${group}`, "secrets"]);
});

test("F19: a repeating event shows, and sorts by, when it was last seen", async () => {
  const namespace = await cluster.newNamespace("events");
  const ago = (seconds: number) => new Date(Date.now() - seconds * 1000).toISOString();
  const event = (name: string, first: number, last: number) =>
    object(
      "v1",
      "Event",
      { namespace, name },
      { involvedObject: { namespace, name }, firstTimestamp: ago(first), lastTimestamp: ago(last) },
    );
  await cluster.apply(event("once", 900, 900), event("repeating", 3600, 5));
  const { rows } = await (
    await openApi(cluster.kubeconfig)
  ).get(`resources/events?namespace=${namespace}&sort=Last Seen`);
  expect(rows.map((row) => [row.name, row.cells[0]])).toEqual([
    ["repeating", expect.stringMatching(/^\d+s$/)],
    ["once", "15m"],
  ]);
});

test("an object that is thousands of levels deep spoils neither the console nor its list", async () => {
  const [namespace, group] = [await cluster.newNamespace("deep"), `${unique("deep")}.example.com`];
  await installCrds(
    cluster,
    crd(group, "Well", { columns: [{ name: "Big", type: "integer", jsonPath: ".spec.big" }] }),
  );
  const manifest = JSON.stringify(object(`${group}/v1`, "Well", { namespace, name: "deep" }, { spec: "SPEC" }));
  const input = manifest.replace('"SPEC"', `{"big":1700000000000000000,"a":${"[".repeat(9000)}${"]".repeat(9000)}}`);
  await cluster.kubectl(["create", "--raw", `/apis/${group}/v1/namespaces/${namespace}/wells`, "-f", "-"], { input });

  const api = await openApi(cluster.kubeconfig);
  const view = await api.subscribe("object", { resource: `wells.${group}`, namespace, name: "deep" });
  await expect.poll(() => view.problem?.reason).toBe("TooDeep");
  expect(await api.names(`resources/wells.${group}`)).toEqual(["deep"]);
});

test("a pod that has stopped crashing becomes ok with no further event", async () => {
  const namespace = await cluster.newNamespace("settles");
  await cluster.apply(idlePod(namespace, "app"));
  const view = await (await openApi(cluster.kubeconfig)).watchList("pods", { namespaces: [namespace] });
  await expect.poll(view.names).toEqual(["app"]);
  const startedAt = new Date(Date.now() - 25_000).toISOString();
  const lastState = { terminated: { exitCode: 1, startedAt, finishedAt: startedAt } };
  const container = {
    name: "main",
    image: IMAGE,
    imageID: "",
    ready: true,
    restartCount: 1,
    state: { running: { startedAt } },
    lastState,
  };
  const status = { phase: "Running", conditions: [{ type: "Ready", status: "True" }], containerStatuses: [container] };
  await cluster.kubectl([
    "patch",
    "pod/app",
    "-n",
    namespace,
    "--subresource",
    "status",
    "-p",
    JSON.stringify({ status }),
  ]);
  await expect.poll(() => view.data.rows[0].health).toBe("ok");
  expect(view.messages.map((message) => message.data.rows[0].reason)).toContain("Restarting");
});
