import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { openApi } from "../support/api.ts";
import { sharedCluster, sharedDir } from "../support/cluster.ts";
import { expectSameAsKubectl } from "../support/kubectl-table.ts";
import { installCrds, object } from "../support/objects.ts";

function realCrds() {
  const data = join(sharedDir!, "data");
  return readdirSync(data, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".yaml"))
    .sort()
    .map((path) => readFileSync(join(data, path), "utf8"))
    .filter((text) => /^kind: CustomResourceDefinition$/m.test(text))
    .map((text) => parse(text));
}

/** A value for every field, so that every printer column has something to print. */
function filled(schema, depth = 0) {
  if (schema.enum) return schema.enum[0];
  if (schema.format === "date-time") return "2024-05-06T07:08:09Z";
  if (schema.type === "array") return [filled(schema.items, depth + 1)];
  if (schema.type !== "object") return { integer: 42, number: 1.5, boolean: true }[schema.type] ?? "text";
  const properties = Object.entries(depth > 6 ? {} : (schema.properties ?? {}));
  return Object.fromEntries(properties.map(([name, property]) => [name, filled(property, depth + 1)]));
}

const CONDITIONS = ["Ready", "Synced", "Admitted"].map((type) => ({
  type,
  status: "False",
  reason: "UpdateFailed",
  message: "The quota is used up.",
  lastTransitionTime: "2024-05-06T07:08:09Z",
}));

test.skipIf(!sharedDir)("every real CRD lists as in kubectl get -o wide", { timeout: 180_000 }, async () => {
  const cluster = sharedCluster();
  const namespace = await cluster.newNamespace("real-crds");
  const api = await openApi(cluster.kubeconfig);
  const definitions = realCrds();
  expect(definitions.length).toBeGreaterThanOrEqual(14);

  // Each gets a group of its own, because two revisions of one CRD cannot be installed together. Its validation is
  // left out, which has no part in how it prints, so that one generated object can fill all of its columns.
  const anyContent = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  const installed = definitions.map(({ spec, ...definition }, index) => {
    const group = `${namespace}-${index}.${spec.group}`;
    const versions = spec.versions.map((version) => ({ ...version, schema: anyContent, subresources: undefined }));
    const metadata = { name: `${spec.names.plural}.${group}` };
    return { ...definition, metadata, spec: { ...spec, group, versions, conversion: undefined }, status: undefined };
  });
  await installCrds(cluster, ...installed);

  const objects = installed.flatMap(({ spec }, index) => {
    const version = definitions[index].spec.versions.find((candidate) => candidate.storage);
    const { apiVersion: _, kind: __, metadata: ___, ...content } = filled(version.schema.openAPIV3Schema);
    const place = spec.scope === "Namespaced" ? { namespace } : {};
    const annotations = { "crossplane.io/external-name": "outside" };
    const make = (metadata: object, rest?: object) =>
      object(`${spec.group}/${version.name}`, spec.names.kind, { ...place, ...metadata }, rest);
    return [
      make({ name: "empty" }),
      make({ name: "full", annotations }, { ...content, status: { ...content.status, conditions: CONDITIONS } }),
    ];
  });
  await cluster.apply(...objects);

  for (const { metadata, spec } of installed) {
    expect(
      await expectSameAsKubectl(api, cluster, metadata.name, spec.scope === "Namespaced" ? namespace : undefined),
    ).toBe(2);
    const { rows } = await api.get(`resources/${metadata.name}?search=full`);
    expect(rows).toMatchObject([{ health: "failing", reason: "UpdateFailed", message: "The quota is used up." }]);
  }
  await cluster.kubectl(["delete", "--wait=false", ...installed.map(({ metadata }) => `crd/${metadata.name}`)]);
});
