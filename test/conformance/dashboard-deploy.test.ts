import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { openApi } from "../support/api.ts";
import { sharedCluster, sharedDir } from "../support/cluster.ts";
import { object, podSpec } from "../support/objects.ts";

describe("the Dashboard's vectors for deploying", () => {
  if (!sharedDir) {
    test.skip("needs ../shared/spec/dashboard-vectors.json", () => {});
    return;
  }
  const cluster = sharedCluster();
  const file = JSON.parse(readFileSync(join(sharedDir, "spec/dashboard-vectors.json"), "utf8"));
  const vectorsOf = (rule: string) => {
    const vectors = (file.vectors ?? file).filter((vector) => vector.rule === rule);
    if (vectors.length === 0) throw new Error(`There is no vector of the rule ${rule}.`);
    return vectors;
  };
  const post = async (path: string, body: object) =>
    (await openApi(cluster.kubeconfig)).request(path, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    });

  // The vectors all name one namespace and one object, so each gets a namespace of its own in its place.
  test.each(vectorsOf("deploy-form"))("$id", async ({ input, expected }) => {
    const spec = { ...input, namespace: await cluster.newNamespace("vector") };
    const kubectl = (...args: string[]) => cluster.kubectl([...args, "-n", spec.namespace]);
    onTestFinished(async () => {
      await kubectl("delete", "deployments", "--all", "--wait=false");
    });
    // No pod may start: the vectors' image would be looked for in a public registry.
    await cluster.apply(
      object("v1", "ResourceQuota", { name: "none", namespace: spec.namespace }, { spec: { hard: { pods: "0" } } }),
    );
    await kubectl("wait", "quota/none", "--for", "jsonpath={.status.hard.pods}=0");

    const { status, body } = await post("appdeployment", spec);
    expect([status, body]).toEqual([201, spec]);
    const [deployment, service] = JSON.parse(await kubectl("get", "deployments,services", "-o", "json")).items;
    const { portNamePatterns, ...fields } = expected;
    expect({
      container: deployment.spec.template.spec.containers[0],
      serviceCreated: service !== undefined,
      portNames: service?.spec.ports.map(({ name }) => name),
    }).toMatchObject({
      ...fields,
      ...(portNamePatterns && { portNames: portNamePatterns.map((pattern) => expect.stringMatching(pattern)) }),
    });
  });

  test.each(vectorsOf("name-validity"))("$id", async ({ input: { name, existing }, expected }) => {
    const namespace = await cluster.newNamespace("vector");
    const template = { metadata: { labels: { app: "a" } }, spec: podSpec("true") };
    await cluster.apply(
      ...existing.map((other) =>
        object("v1", other.kind, { name: other.name, namespace }, { spec: { replicas: 0, template } }),
      ),
    );
    expect(await post("appdeployment/validate/name", { name, namespace })).toMatchObject({
      status: 200,
      body: expected,
    });
  });

  test.each(vectorsOf("image-reference"))("$id", async ({ input, expected }) => {
    const { status, body } = await post("appdeployment/validate/imagereference", input);
    expect([status, body]).toEqual([200, { reason: expected.valid ? "" : expect.stringMatching(/./), ...expected }]);
  });

  test.each(vectorsOf("protocol-validity"))("$id", async ({ input, expected }) => {
    const { status, body } = await post("appdeployment/validate/protocol", input);
    expect([status, body]).toEqual([200, expected]);
  });
});
