import { describe, expect, test } from "vitest";
import { secretIn } from "../../../src/web/api/launch-secret.ts";
import { groupKinds } from "../../../src/web/cluster/kind-groups.ts";
import { KindIndex, pluralLabel } from "../../../src/web/cluster/kind-index.ts";
import { searchKinds } from "../../../src/web/cluster/kind-search.ts";
import { parseSearch, stringifySearch } from "../../../src/web/navigation/search.ts";

function kind(name: string, resource: string, ...shortNames: string[]) {
  const [plural, ...group] = resource.split(".");
  const rest = { version: "v1", singular: "", namespaced: true, verbs: ["list"], categories: [], subresources: [] };
  return { kind: name, resource, plural, group: group.join("."), shortNames, ...rest };
}

const kinds = [
  kind("PodTemplate", "podtemplates"),
  kind("Pod", "pods", "po"),
  kind("Deployment", "deployments.apps", "deploy"),
  kind("Gateway", "gateways.gateway.networking.k8s.io"),
  kind("Cluster", "clusters.b.example.com"),
  kind("Cluster", "clusters.a.example.com"),
];

describe("the address", () => {
  test.each(["123", "true", "1e3", '{"a":1}', "a b+c", "100%", "%2F", "a&b=c#d", "app in (a,b)", "é"])(
    "keeps %s as text",
    (search) => expect(parseSearch(stringifySearch({ search }))).toEqual({ search }),
  );

  test("stays readable, and leaves out what is empty", () => {
    const search = { cluster: "arn:aws:eks:cluster/demo", namespace: "a,b", search: "", sort: undefined };
    expect(stringifySearch(search)).toBe("?cluster=arn:aws:eks:cluster/demo&namespace=a,b");
  });

  test.each([
    ["http://127.0.0.1:8080/#token=abc", "abc"],
    [" abc\n", "abc"],
    ["#token=a%2Bb", "a+b"],
    ["http://127.0.0.1:8080/", ""],
    ["#token=%", ""],
    ["sécret", ""],
  ])("the secret in %j is %j", (pasted, secret) => expect(secretIn(pasted)).toBe(secret));
});

describe("kinds", () => {
  test.each([
    ["NetworkPolicy", "networkpolicies", "NetworkPolicies"],
    ["Ingress", "ingresses", "Ingresses"],
    ["Endpoints", "endpoints", "Endpoints"],
    ["PodMetrics", "pods", "PodMetrics"],
  ])("%s, %s is labelled %s", (name, plural, label) => expect(pluralLabel({ kind: name, plural })).toBe(label));

  test.each([
    ["po", ["pods", "podtemplates"]],
    ["DEPLOY", ["deployments.apps"]],
    ["cluster a.example", ["clusters.a.example.com"]],
    ["nothing", []],
  ])("a search for %s finds %j", (text, found) => {
    expect(searchKinds(kinds, text).map(({ resource }) => resource)).toEqual(found);
  });

  test("each is in one group, and custom ones are under their API group", () => {
    expect(groupKinds(kinds).map((group) => [group.title, ...group.kinds.map(({ plural }) => plural)])).toEqual([
      ["Workloads", "pods", "deployments"],
      ["Other built-in", "podtemplates"],
      ["a.example.com", "clusters"],
      ["b.example.com", "clusters"],
      ["gateway.networking.k8s.io", "gateways"],
    ]);
  });

  test("F28: a name shared by two groups is resolved and shown by group", () => {
    const index = new KindIndex(kinds);
    expect(index.byGroupKind("a.example.com", "Cluster")?.resource).toBe("clusters.a.example.com");
    expect(kinds.map((each) => index.qualifier(each)).filter(Boolean)).toEqual(["b.example.com", "a.example.com"]);
  });
});
