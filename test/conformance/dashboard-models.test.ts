// Reads the models from the spec's own listing, and holds the answers of every route to them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openApi } from "../support/api.ts";
import { sharedCluster, sharedDir } from "../support/cluster.ts";
import { object, podSpec } from "../support/objects.ts";

interface Field {
  name: string;
  type: string;
  nullable: boolean;
}

const SHORTHAND = {
  Meta: "objectMeta: ObjectMeta, typeMeta: TypeMeta",
  LM: "listMeta: ListMeta",
  Images: "containerImages: string[]",
};
/** Parts of a query or a path, or with no route of their own. */
const NEVER_A_BODY = ["PaginationQuery", "PodEvent"];

function readModels(): Map<string, Field[]> {
  const listing = /```text\n([^`]+)```/.exec(readFileSync(join(sharedDir!, "spec/dashboard-api.md"), "utf8"))![1]!;
  const models = new Map<string, Field[]>();
  const fieldsOf = (text: string): Field[] =>
    text.split(/, (?![^{]*\})/).flatMap((part) => {
      if (part in SHORTHAND) return fieldsOf(SHORTHAND[part]);
      if (part.startsWith("all of ")) return models.get(part.slice(7))!;
      const [, name = "", hash, type, question] = /^\+?(\w+)(#?)(?:: (.+?))?(\??)$/.exec(part)!;
      const implied = hash ? "number" : name.endsWith("List") ? name[0]!.toUpperCase() + name.slice(1) : "string";
      const inline = /^\{(.+)\}\[\]$/.exec(type ?? "")?.[1];
      if (inline) models.set(`{${inline}}`, fieldsOf(inline));
      return [{ name, type: type ?? implied, nullable: Boolean(question) }];
    });
  for (const line of listing.split("\n").filter(Boolean)) {
    const [names = "", fields = ""] = line.replace(/ \[\d\]$/, "").split(" = ");
    const numbers = fields.startsWith("(all #)");
    const bare = fields.replace(/ ?\([^)]*\) ?/g, "");
    for (const name of names.split(", ")) models.set(name, fieldsOf(numbers ? bare.replace(/\w+/g, "$&#") : bare));
  }
  return models;
}

test.skipIf(!sharedDir || !sharedCluster().realNode)(
  "every model has exactly the spec's fields",
  { timeout: 180_000 },
  async () => {
    const models = readModels();
    const seen = new Set(NEVER_A_BODY);
    function check(value, type: string, path: string): void {
      if (type.endsWith("[]")) return value.forEach((item) => check(item, type.slice(0, -2), `${path}[]`));
      if (type === "map") return check(Object.values(value), "string[]", path);
      const fields = models.get(type);
      if (!fields) return expect([path, typeof value]).toEqual([path, type]);
      seen.add(type);
      expect([path, Object.keys(value).sort()]).toEqual([path, fields.map(({ name }) => name).sort()]);
      for (const field of fields)
        if (!(field.nullable && value[field.name] === null))
          check(value[field.name], field.type, `${path}.${field.name}`);
    }
    function checkRequest(schema, type: string, path: string): void {
      const { items, properties } = schema.anyOf?.[0] ?? schema;
      if (type.endsWith("[]")) return checkRequest(items, type.slice(0, -2), path);
      const fields = models.get(type);
      if (!fields) return;
      seen.add(type);
      expect([path, Object.keys(properties).sort()]).toEqual([path, fields.map(({ name }) => name).sort()]);
      for (const field of fields) checkRequest(properties[field.name], field.type, `${path}.${field.name}`);
    }

    const cluster = sharedCluster();
    const namespace = await cluster.newNamespace("models");
    const template = { metadata: { labels: { app: "it" } }, spec: podSpec("echo hello; sleep 600") };
    await cluster.apply(
      object("v1", "ReplicationController", { namespace, name: "it" }, { spec: { template } }),
      object(
        "v1",
        "Service",
        { namespace, name: "it" },
        { spec: { selector: { app: "it" }, ports: [{ port: 80 }], externalIPs: ["192.0.2.1"] } },
      ),
      object("v1", "Secret", { namespace, name: "it" }),
      object(
        "batch/v1",
        "Job",
        { namespace, name: "it" },
        { spec: { template: { spec: podSpec("true", { restartPolicy: "Never" }) } } },
      ),
    );
    const api = await openApi(cluster.kubeconfig);
    const controller = `replicationcontroller/${namespace}/it`;
    await expect
      .poll(async () => (await api.get(controller)).podList.pods[0]?.metrics.cpuUsage, { timeout: 120_000 })
      .toBeTypeOf("number");
    const pod = `pod/${namespace}/${(await api.get(controller)).podList.pods[0].objectMeta.name}`;
    const first = async (path: string, key: string) => (await api.get(path))[key][0].objectMeta.name;

    const kinds = [
      "Pod",
      "Deployment",
      "ReplicaSet",
      "ReplicationController",
      "DaemonSet",
      "Job",
      "PetSet",
      "Service",
      "ConfigMap",
      "Node",
    ];
    const reads = {
      ...Object.fromEntries(kinds.map((kind) => [kind.toLowerCase(), `${kind}List`])),
      workload: "Workloads",
      [pod]: "PodDetail",
      [`${pod}/log`]: "Logs",
      "deployment/demo/web": "DeploymentDetail",
      [`replicaset/demo/${await first("replicaset/demo", "replicaSets")}`]: "ReplicaSetDetail",
      "daemonset/demo/node-agent": "DaemonSetDetail",
      "petset/demo/cache": "PetSetDetail",
      [`job/${namespace}/it`]: "JobDetail",
      [`service/${namespace}/it`]: "ServiceDetail",
      "configmap/demo/kube-root-ca.crt": "ConfigMapDetail",
      [`node/${await first("node", "nodes")}`]: "NodeDetail",
      [controller]: "ReplicationControllerDetail",
      [`${controller}/pod`]: "PodList",
      [`${controller}/event`]: "EventList",
      [`${controller}/service`]: "ServiceList",
      [`${controller}/podcontainer`]: "ReplicationControllerPods",
      namespace: "NamespaceList",
      [`secret/${namespace}`]: "SecretsList",
      "appdeployment/protocols": "Protocols",
      appconfig: "AppConfig",
    };
    for (const [path, model] of Object.entries(reads)) check(await api.get(path), model, path);
    expect(await api.get(`${pod}/container`)).toEqual({ containers: ["main"] });
    expect((await api.get(`${pod}/log/main?tailLines=1`)).logs).toEqual([expect.stringMatching(/^\d{4}-\S+ hello$/)]);
    expect((await api.get(controller)).hasMetrics).toBe(true);

    const validations = [
      ["name", "AppNameValidity", { name: "free", namespace }],
      ["imagereference", "ImageReferenceValidity", { reference: "app" }],
      ["protocol", "ProtocolValidity", { protocol: "TCP", isExternal: false }],
    ] as const;
    for (const [what, model, body] of validations) {
      const headers = { "content-type": "application/json" };
      check(
        (await api.request(`appdeployment/validate/${what}`, { method: "POST", headers, body: JSON.stringify(body) }))
          .body,
        model,
        what,
      );
    }

    const { paths } = await api.get("openapi.json");
    const requests = [
      ...validations.map(([what, model]) => ["post", `appdeployment/validate/${what}`, `${model}Spec`]),
      ["post", "namespace", "NamespaceSpec"],
      ["post", "secret", "SecretSpec"],
      ["post", "appdeployment", "AppDeploymentSpec"],
      ["post", "appdeploymentfromfile", "AppDeploymentFromFileSpec"],
      ["post", "replicationcontroller/{namespace}/{name}/update/pod", "ReplicationControllerSpec"],
      ["delete", "replicationcontroller/{namespace}/{name}", "DeleteReplicationControllerSpec"],
    ];
    for (const [method, path, model] of requests) {
      checkRequest(paths[`/api/v1/${path}`][method!].requestBody.content["application/json"].schema, model!, path!);
    }

    expect([...models.keys()].filter((name) => !seen.has(name))).toEqual([]);
    await cluster.kubectl(["delete", "namespace", namespace, "--wait=false"]);
  },
);
