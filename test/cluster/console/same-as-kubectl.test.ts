import { expect, test } from "vitest";
import { isBuiltIn } from "../../../src/model/kind.ts";
import { openApi, QUICK_TIMING } from "../../support/api.ts";
import { sharedCluster } from "../../support/cluster.ts";
import { expectSameAsKubectl } from "../../support/kubectl-table.ts";
import { crd, grant, installCrds, object, READ, unique } from "../../support/objects.ts";
import { oneOfEachKind } from "./one-of-each-kind.ts";

const cluster = sharedCluster();

test("every kind in the sandbox has the columns and cells of kubectl get -o wide", { timeout: 180_000 }, async () => {
  const namespace = await cluster.newNamespace("kinds");
  await cluster.apply(...oneOfEachKind(namespace, cluster.certificateFor("sample").keyFile));
  const api = await openApi(cluster.kubeconfig, { timing: { watch: { pollMs: 10_000 } } });
  const { kinds } = await api.get("kinds");
  // Other tests' CRDs come and go meanwhile.
  const listable = kinds.filter(
    (kind) => kind.verbs.includes("list") && (isBuiltIn(kind) || kind.group.startsWith("demo.")),
  );

  const byKubectl = await cluster.kubectl(["api-resources", "--verbs", "list", "-o", "name"]);
  const builtInByKubectl = byKubectl
    .split("\n")
    .filter((name) => name && isBuiltIn({ group: name.replace(/^[^.]*\.?/, "") }));
  expect(listable.map((kind) => kind.resource)).toEqual(expect.arrayContaining(builtInByKubectl));
  expect(builtInByKubectl).toContain("deployments.apps");

  const withoutRows: string[] = [];
  for (const { resource, namespaced } of listable) {
    const hasRows = async (name: string) =>
      (await api.get(`resources/${resource}?limit=0&namespace=${name}`)).total > 0;
    let compared = 0;
    for (const name of namespaced ? ["demo", namespace] : [undefined]) {
      if (!name || (await hasRows(name))) compared += await expectSameAsKubectl(api, cluster, resource, name);
    }
    if (compared === 0) withoutRows.push(resource);
  }
  expect(withoutRows).toEqual([]);
});

test("a custom resource's odd cells print as in kubectl, and its dates keep their instant", async () => {
  const [namespace, group, user] = [
    await cluster.newNamespace("cells"),
    `${unique("cells")}.example.com`,
    unique("reader"),
  ];
  const column = (name: string, type: string, jsonPath: string, description?: string) => ({
    name,
    type,
    jsonPath,
    description,
  });
  const columns = [
    column("Big", "integer", ".spec.big"),
    column("Tiny", "number", ".spec.tiny"),
    column("Flag", "boolean", ".spec.flag"),
    column("List", "string", ".spec.list"),
    column("Missing", "string", ".spec.missing"),
    column("Expires", "date", ".spec.expires"),
    column("Plain", "date", '.spec.marks[?(@.type=="b")].at'),
    column("Described", "date", ".spec.marks[0].at", "Its path is in the CRD alone."),
  ];
  await installCrds(cluster, crd(group, "Oddity", { columns }));
  const marks = [
    { type: "a", at: "2021-03-04T05:06:07Z" },
    { type: "b", at: "2022-03-04T05:06:07Z" },
  ];
  const spec = { big: "BIG", tiny: 0.000012, flag: false, list: ["a", 1], expires: "2999-01-01T00:00:00Z", marks };
  const manifest = JSON.stringify(object(`${group}/v1`, "Oddity", { namespace, name: "odd" }, { spec }));
  await cluster.kubectl(["create", "-f", "-"], { input: manifest.replace('"BIG"', "9007199254740993") });
  await cluster.apply(...grant(user, namespace, { apiGroups: [group], resources: ["odditys"], verbs: READ }));

  const api = await openApi(cluster.kubeconfig, { timing: QUICK_TIMING });
  expect(await expectSameAsKubectl(api, cluster, `odditys.${group}`, namespace)).toBe(1);
  expect((await api.request(`resources/odditys.${group}/odd?namespace=${namespace}`)).text).toContain(
    '"big":9007199254740993',
  );

  const asAdmin = await api.watchList(`odditys.${group}`);
  const [plain, described] = [Date.parse(marks[1]!.at), Date.parse(marks[0]!.at)];
  await expect
    .poll(() => asAdmin.data?.rows[0].cells.slice(-3))
    .toEqual(["<invalid>", { sinceMs: plain }, { sinceMs: described }]);

  const asReader = await (await openApi(cluster.kubeconfigFor(user, { namespace }))).watchList(`odditys.${group}`);
  await expect.poll(() => asReader.data?.rows[0].cells.at(-2)).toEqual({ sinceMs: plain });
  expect(Math.abs(asReader.data.rows[0].cells.at(-1).sinceMs - described)).toBeLessThan(24 * 3600_000);
});
