import type { ServerResponse } from "node:http";
import { describe, expect, onTestFinished, test } from "vitest";
import { openApi, type Api } from "../../support/api.ts";
import { sharedCluster } from "../../support/cluster.ts";
import { faultRelay } from "../../support/fault-relay.ts";
import { configMap, crd, grant, IMAGE, object, unique } from "../../support/objects.ts";

const cluster = sharedCluster();
const post = (api: Api, path: string, body: object, signal?: AbortSignal) =>
  api.request(path, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
    signal,
  });
const itemsOf = async (namespace: string, resources = "deployments,services") =>
  JSON.parse(await cluster.kubectl(["get", resources, "-n", namespace, "-o", "json"])).items;
const PORT = { port: 80, targetPort: 8080, protocol: "TCP" };
const appIn = (namespace: string, rest = {}) => ({
  name: "web",
  namespace,
  containerImage: IMAGE,
  replicas: 0,
  portMappings: [PORT],
  ...rest,
});
const service = (namespace: string, name: string) =>
  object("v1", "Service", { namespace, name }, { spec: { ports: [{ port: 1 }] } });

describe("deploying from a form", () => {
  test("puts every field in its place", async () => {
    const [api, namespace] = [await openApi(cluster.kubeconfig), await cluster.newNamespace("deploy")];
    const spec = appIn(namespace, {
      containerCommand: "sh -c",
      containerCommandArgs: `'echo "$A"'`,
      isExternal: true,
      description: "The shop",
      portMappings: [PORT, { port: null, targetPort: 1, protocol: "" }, { port: 53, targetPort: 53, protocol: "SCTP" }],
      labels: [
        { key: "tier", value: "old" },
        { key: "tier", value: "new" },
      ],
      memoryRequirement: "64Mi",
      cpuRequirement: 0.25,
      runAsPrivileged: true,
      imagePullSecret: "registry",
      variables: [
        { name: "B", value: "1" },
        { name: "A", value: "2" },
      ],
    });
    const { status, body } = await post(api, "appdeployment", spec);
    expect([status, body]).toEqual([201, spec]);

    const [deployment, made] = await itemsOf(namespace);
    const marks = { labels: { tier: "new" }, annotations: { description: "The shop" } };
    const { selector, template } = deployment.spec;
    expect([deployment.metadata, made.metadata, template.metadata]).toMatchObject([marks, marks, marks]);
    expect([selector.matchLabels, made.spec.selector]).toEqual([marks.labels, marks.labels]);
    expect(template.spec).toMatchObject({
      imagePullSecrets: [{ name: "registry" }],
      containers: [
        {
          name: "web",
          command: ["sh", "-c"],
          args: ['echo "$A"'],
          env: [{ name: "B" }, { name: "A" }],
          securityContext: { privileged: true },
        },
      ],
    });
    expect(template.spec.containers[0].resources).toEqual({ requests: { cpu: "250m", memory: "64Mi" } });
    expect(made.spec).toMatchObject({
      type: "LoadBalancer",
      ports: [PORT, { name: expect.stringMatching(/^sctp-53-53-[a-z0-9]{5}$/) }],
    });
  });

  test("writes nothing unless both objects pass a dry run", async () => {
    const [relay, namespace] = [await faultRelay(cluster), await cluster.newNamespace("deploy")];
    const api = await openApi(relay.kubeconfig);
    await cluster.apply(service(namespace, "taken"));
    const cases = [
      [{ name: "taken" }, 409],
      [{ portMappings: [{ ...PORT, port: 70_000 }] }, 422],
      [{ labels: [{ key: "a b", value: "" }] }, 422],
      [{ namespace: "absent" }, 404],
      [{ name: "1web" }, 400],
      [{ containerImage: "Upper" }, 400],
      [{ containerCommand: "sh '" }, 400],
      [{ memoryRequirement: "64MB" }, 400],
      [{ portMappings: [{ ...PORT, protocol: "tcp" }] }, 400],
      [{ replicas: -1 }, 400],
    ] as const;
    for (const [change, code] of cases) {
      expect((await post(api, "appdeployment", appIn(namespace, change))).body, JSON.stringify(change)).toMatchObject({
        code,
      });
    }
    expect(relay.requests(/\/(deployments|services)\?(?!.*dryRun=All)/)).toEqual([]);
  });

  /** Holds the real creation of the Service, for a test to answer. */
  async function deployUpToService(signal?: AbortSignal) {
    const [relay, namespace] = [await faultRelay(cluster), await cluster.newNamespace("deploy")];
    const api = await openApi(relay.kubeconfig);
    let hold;
    const held = new Promise<ServerResponse>((resolve) => (hold = resolve));
    relay.intercept(({ url }, response) => /\/services\?(?!.*dryRun)/.test(url!) && (hold(response), true));
    const answer = post(api, "appdeployment", appIn(namespace), signal);
    const response = await held;
    const refuse = () =>
      response.writeHead(403).end(JSON.stringify({ kind: "Status", reason: "Forbidden", message: "exceeded quota" }));
    return { api, relay, namespace, answer, response, refuse };
  }

  test("removes the Deployment when the Service fails, through a lost connection", async () => {
    const { relay, namespace, answer, refuse } = await deployUpToService();
    expect(await itemsOf(namespace)).toHaveLength(1);
    let deletes = 0;
    relay.intercept(({ method }, response) => method === "DELETE" && ++deletes === 1 && Boolean(response.destroy()));
    refuse();
    expect((await answer).body).toEqual({
      code: 403,
      reason: "Forbidden",
      message: "exceeded quota. The Deployment was removed again.",
    });
    expect(await itemsOf(namespace)).toEqual([]);
  });

  test("removes it also when the client has gone away", async () => {
    const leaving = new AbortController();
    const { namespace, answer, refuse } = await deployUpToService(leaving.signal);
    leaving.abort();
    await expect(answer).rejects.toThrow("aborted");
    expect(await itemsOf(namespace)).toHaveLength(1);
    refuse();
    await expect.poll(() => itemsOf(namespace)).toEqual([]);
  });

  test("leaves alone a namesake that has taken the Deployment's place", async () => {
    const { namespace, answer, refuse } = await deployUpToService();
    await cluster.kubectl(["delete", "deployment/web", "-n", namespace]);
    await cluster.kubectl(["create", "deployment", "web", "-n", namespace, `--image=${IMAGE}`, "--replicas=0"]);
    refuse();
    expect((await answer).status).toBe(403);
    expect(await itemsOf(namespace)).toHaveLength(1);
  });

  test("keeps both when only the answer about the Service was lost", async () => {
    const { relay, namespace, answer, response } = await deployUpToService();
    await cluster.kubectl(["create", "-f", "-"], { input: relay.requests(/\/services\?/).at(-1)!.body });
    response.destroy();
    expect((await answer).status).toBe(201);
    expect(await itemsOf(namespace)).toHaveLength(2);
  });

  test("says that the Service may exist when the API server fails and will not say", async () => {
    const { relay, answer, response } = await deployUpToService();
    relay.intercept(({ url }, reply) => url!.endsWith("/services/web") && Boolean(reply.writeHead(403).end()));
    response.writeHead(500).end("etcdserver: request timed out");
    expect((await answer).body.message).toContain("removed again. Check whether the Service was created");
  });

  test("refuses a name that a Service has, also with no ports of its own", async () => {
    const [api, namespace] = [await openApi(cluster.kubeconfig), await cluster.newNamespace("deploy")];
    await cluster.apply(service(namespace, "web"));
    expect((await post(api, "appdeployment", appIn(namespace, { portMappings: null, labels: null }))).status).toBe(409);
    expect(await itemsOf(namespace, "deployments")).toEqual([]);
  });

  test("passes on the API server's warnings", async () => {
    const [api, namespace] = [await openApi(cluster.kubeconfig), await cluster.newNamespace("deploy")];
    await cluster.kubectl(["label", "namespace", namespace, "pod-security.kubernetes.io/enforce=baseline"]);
    const { headers } = await post(api, "appdeployment", appIn(namespace, { runAsPrivileged: true }));
    expect(headers.get("warning")).toContain("would violate PodSecurity");
    const { spec } = (await itemsOf(namespace, "deployments"))[0];
    const content = JSON.stringify(object("apps/v1", "Deployment", { name: "again" }, { spec }));
    const { body } = await post(api, "appdeploymentfromfile", { name: "file", namespace, content });
    expect(body.warnings).toEqual([expect.stringContaining('Line 1: would violate PodSecurity "baseline:latest"')]);
  });

  test("is refused whole for a user who may not create Services, and a name that they cannot check is an error", async () => {
    const [namespace, user] = [await cluster.newNamespace("deploy"), unique("deployer")];
    await cluster.apply(
      ...grant(user, namespace, { apiGroups: ["apps"], resources: ["deployments"], verbs: ["get", "create"] }),
    );
    const api = await openApi(cluster.kubeconfigFor(user));
    await expect
      .poll(async () => (await post(api, "appdeployment", appIn(namespace))).body)
      .toMatchObject({ code: 403, message: expect.stringContaining("services") });
    expect(await itemsOf(namespace)).toEqual([]);
    expect((await post(api, "appdeployment/validate/name", { name: "web", namespace })).status).toBe(403);
  });
});

describe("deploying from a file", () => {
  const fileOf = (...objects: object[]) => objects.map((each) => `${JSON.stringify(each)}\n---\n`).join("");

  test("F27: creates in order, a CRD and its first object too, and goes on past failures", async () => {
    const [api, namespace] = [await openApi(cluster.kubeconfig), await cluster.newNamespace("file")];
    const [own, group] = [unique("file"), `${unique("file")}.example.com`];
    onTestFinished(async () => {
      await cluster.kubectl(["delete", `crd/gadgets.${group}`, "--wait=false"]);
    });
    const content = fileOf(
      object("v1", "Namespace", { name: own }),
      { kind: "List", items: [configMap(own, "a"), object("v1", "ConfigMap", { generateName: "b-" })] },
      object("extensions/v1beta1", "Deployment", { name: "old" }),
      object("v1", "ConfigMap", { name: "typo" }, { dta: {} }),
      crd(group, "Gadget", { versions: ["v1beta1", "v1"] }),
      object(`${group}/v1beta1`, "Gadget", { name: "g" }),
    );
    const { status, body } = await post(api, "appdeploymentfromfile", { name: "all.yaml", content, namespace });
    expect([status, body.name, body.content]).toEqual([201, "all.yaml", content]);
    expect(body.error.split("\n")).toEqual([
      'Line 5: The cluster has no kind "Deployment" in extensions/v1beta1.',
      expect.stringMatching(/^Line 7: .*unknown field "dta"/),
    ]);
    const names = async (where: string, resources: string) =>
      (await itemsOf(where, resources))
        .map(({ metadata }) => metadata.name)
        .filter((name) => !name.startsWith("kube-"));
    expect(await names(own, "configmaps")).toEqual(["a"]);
    expect(await names(namespace, `configmaps,gadgets.${group}`)).toEqual([body.results[2].name, "g"]);
  });

  test("creates in default, never updates, and answers with the first error when nothing was created", async () => {
    const api = await openApi(cluster.kubeconfigFor("admin", { namespace: "kube-public" }));
    const name = unique("file");
    const deploy = (content: string) => post(api, "appdeploymentfromfile", { name: "", content });
    const content = fileOf(object("v1", "ConfigMap", { name }));
    expect(await deploy(content)).toMatchObject({ status: 201, body: { error: "" } });
    expect((await deploy(`${content}words`)).body).toMatchObject({ code: 409, reason: "AlreadyExists" });
    await cluster.kubectl(["delete", "configmap", name, "-n", "default"]);

    expect((await deploy(`${content}a: [`)).body).toMatchObject({
      code: 400,
      message: expect.stringMatching(/^Line 3/),
    });
    expect((await deploy("")).status).toBe(400);
    expect((await deploy(fileOf(configMap("..", name)))).status).toBe(400);
    expect(await cluster.kubectl(["get", "configmap", name, "-n", "default", "--ignore-not-found"])).toBe("");
  });
});

test("a namespace is created once, and pull secrets of both formats in it", async () => {
  const [api, namespace] = [await openApi(cluster.kubeconfig), unique("made")];
  expect(await post(api, "namespace", { name: namespace })).toMatchObject({ status: 201, body: { name: namespace } });
  expect((await post(api, "namespace", { name: namespace })).status).toBe(409);
  expect((await post(api, "namespace", { name: "A" })).status).toBe(400);

  const registries = { "example.com": { auth: btoa("ann:hunter2") } };
  const [modern, old] = [btoa(JSON.stringify({ auths: registries })), btoa(JSON.stringify(registries))];
  const { status, body } = await post(api, "secret", { name: "a", namespace, data: modern });
  const objectMeta = { name: "a", namespace, labels: {}, creationTimestamp: expect.stringMatching(/Z$/) };
  expect([status, body]).toEqual([201, { objectMeta, typeMeta: { kind: "secret" } }]);
  await post(api, "secret", { name: "b", namespace, data: old });
  expect((await post(api, "secret", { name: "c", namespace, data: btoa("hunter2") })).status).toBe(400);
  expect((await itemsOf(namespace, "secrets")).map(({ type, data }) => [type, data])).toEqual([
    ["kubernetes.io/dockerconfigjson", { ".dockerconfigjson": modern }],
    ["kubernetes.io/dockercfg", { ".dockercfg": old }],
  ]);
});

test("--read-only refuses to create, and still validates", async () => {
  const [api, namespace] = [
    await openApi(cluster.kubeconfig, { readOnly: true }),
    await cluster.newNamespace("deploy"),
  ];
  await cluster.apply(service(namespace, "taken"));
  for (const path of ["namespace", "secret", "appdeployment", "appdeploymentfromfile"]) {
    expect((await post(api, path, appIn(namespace))).body).toMatchObject({ code: 403, reason: "ReadOnly" });
  }
  const cases = [
    ["name", { name: "free", namespace }, true],
    ["name", { name: "taken", namespace }, false],
    ["name", { name: "a/b", namespace }, false],
    ["imagereference", { reference: "nginx" }, true],
    ["protocol", { protocol: "UDP", isExternal: true }, true],
    ["protocol", { protocol: "tcp", isExternal: false }, false],
  ] as const;
  for (const [what, spec, valid] of cases) {
    expect(await post(api, `appdeployment/validate/${what}`, spec)).toMatchObject({ status: 200, body: { valid } });
  }
  expect(await api.get("appdeployment/protocols")).toEqual({ protocols: ["TCP", "UDP", "SCTP"] });
});
