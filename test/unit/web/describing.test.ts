import { expect, test } from "vitest";
import { metricLines } from "../../../src/web/kinds/autoscaler/metrics.ts";
import { volumeSource } from "../../../src/web/kinds/fields.ts";
import { ingressAddress, webAddress, webScheme } from "../../../src/web/kinds/network/addresses.ts";
import { percentOf, resourcesIn, spellAmount } from "../../../src/web/kinds/node/allocation.ts";
import { commandLine } from "../../../src/web/kinds/pod/containers.ts";
import { affinityLines, handlerText, tolerationText } from "../../../src/web/kinds/spec-text.ts";

test.each([
  ["shop.example.com", "/a/b", undefined, "http://shop.example.com/a/b"],
  ["192.0.2.1", "", 80, "http://192.0.2.1/"],
  ["2001:db8::1", "", 8080, "http://[2001:db8::1]:8080/"],
  ["*.example.com", "/", undefined, undefined],
  ["shop.example.com", "/api(/|$)(.*)", undefined, undefined],
  ["shop.example.com", "@other.example.com", undefined, undefined],
  ["user@shop.example.com", "", undefined, undefined],
  ["javascript:void(0)", "", undefined, undefined],
  ["", "/", undefined, undefined],
])("G09: the address of host %j, path %j and port %j is %j", (host, path, port, address) => {
  expect(webAddress("http", host, path, port)).toBe(address);
});

test.each([
  [undefined, "http"],
  [[{ hosts: ["a.example.com"] }], "https"],
  [[{ hosts: ["*.example.com"] }], "https"],
  [[{ hosts: ["*.com", "b.example.com"] }], "http"],
  [[{ secretName: "any" }], "https"],
])("with TLS %j, an Ingress's host is reached by %s", (tls, scheme) => {
  expect(ingressAddress({ metadata: { name: "a" }, spec: { tls } }, "a.example.com", "/")).toBe(
    `${scheme}://a.example.com/`,
  );
});

test.each([
  [{ port: 443 }, "https"],
  [{ port: 9000, name: "http-admin" }, "http"],
  [{ port: 9000, name: "httpbin" }, undefined],
  [{ port: 80, appProtocol: "mysql" }, undefined],
  [{ port: 443, protocol: "UDP" }, undefined],
])("the Service port %j speaks %j", (port, scheme) => {
  expect(webScheme(port)).toBe(scheme);
});

test("a volume's settings name the objects that they refer to, in the right namespace", () => {
  const links = (source: object) =>
    volumeSource(source, "here").fields.flatMap(({ link }) => (link ? Object.values(link).join(" ") : []));
  expect(links({ name: "v", secret: { secretName: "a" } })).toEqual(["secrets here a"]);
  expect(links({ projected: { sources: [{ configMap: { name: "a" } }, { secret: { name: "b" } }] } })).toEqual([
    "configmaps here a",
    "secrets here b",
  ]);
  expect(links({ csi: { driver: "d", nodeStageSecretRef: { name: "a", namespace: "there" } } })).toEqual([
    "secrets there a",
  ]);
  expect(volumeSource({ name: "v", emptyDir: {} })).toEqual({ type: "emptyDir", fields: [] });
  expect(volumeSource({ secret: { defaultMode: 256 } }).fields).toEqual([{ path: "defaultMode", text: "0400" }]);
});

test("an autoscaler's metric has its present value only if the status speaks of that metric", () => {
  const resource = (name: string, rest: object) => ({ type: "Resource", resource: { name, ...rest } });
  const hits = { metric: { name: "hits" }, describedObject: { kind: "Ingress", name: "shop" } };
  const metrics = [
    resource("cpu", { target: { averageUtilization: 70 } }),
    resource("memory", { target: { averageValue: "1Gi" } }),
    { type: "Object", object: { ...hits, target: { value: "2k" } } },
    resource("cpu", { target: { averageValue: "1" } }),
  ];
  const currentMetrics = [
    resource("cpu", { current: { averageUtilization: 0, averageValue: "1m" } }),
    resource("cpu", { current: { averageValue: "5m" } }),
    { type: "Object", object: { ...hits, current: { value: "900" } } },
    { type: "" },
  ];
  expect(metricLines({ spec: { metrics }, status: { currentMetrics } } as never).map(Object.values)).toEqual([
    ["cpu", "Pods", "0% (1m)", "70% of requests"],
    ["memory", "Pods", undefined, "1Gi per pod"],
    ["hits", "Ingress/shop", "900", "2k"],
    ["cpu", "Pods", undefined, "1 per pod"],
  ]);
});

test("a spec's parts read as one line each", () => {
  expect(tolerationText({ operator: "Exists" })).toBe("op=Exists");
  expect(tolerationText({ key: "a", operator: "Exists", effect: "NoExecute", tolerationSeconds: 0 })).toBe(
    "a:NoExecute op=Exists for 0s",
  );
  expect(handlerText({ tcpSocket: { port: 5432 } })).toBe("tcp-socket :5432");
  expect(commandLine({ name: "a", command: ["sh", "-c"], args: ["echo 'hi'", ""] })).toBe(
    `sh -c 'echo '\\''hi'\\''' ''`,
  );
  expect(commandLine({ name: "a", args: ["--port=80"] })).toBe("<entrypoint> --port=80");
  const apart = { topologyKey: "zone", labelSelector: { matchLabels: { app: "web" } } };
  expect(affinityLines({ podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [apart] } })).toEqual([
    "Requires another zone than pods app=web",
  ]);
});

test("a node with nothing to allocate has no share, and resources that it lacks are left out", () => {
  expect([percentOf(100, 0), percentOf(undefined, 10), percentOf(1999, 1000)]).toEqual([0, 0, 199]);
  expect(resourcesIn({ "hugepages-1Gi": 0, "example.com/gpu": 1, cpu: 1 })).toEqual([
    "cpu",
    "memory",
    "ephemeral-storage",
    "pods",
    "example.com/gpu",
  ]);
});

test.each([
  ["cpu", 2000, "2"],
  ["cpu", 1060, "1060m"],
  ["memory", 1500 * 1024 ** 2, "1500Mi"],
  ["hugepages-2Mi", 2 * 1024 ** 3, "2Gi"],
  ["memory", 1e9, "954Mi"],
  ["pods", 110, "110"],
])("a node's %s of %d reads %s", (resource, amount, text) => {
  expect(spellAmount(resource, amount).text).toBe(text);
});
