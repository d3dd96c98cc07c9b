import { afterAll, beforeAll, expect, test } from "vitest";
import { amountsOf } from "../../../src/model/workloads/pod-resources.ts";
import { percentOf, spellAmount } from "../../../src/web/kinds/node/allocation.ts";
import { openApi } from "../../support/api.ts";
import { ownCluster, type OwnCluster } from "../../support/cluster.ts";
import { grant, IMAGE, object, READ } from "../../support/objects.ts";

const NODE = "made";
let cluster: OwnCluster;

const container = (name: string, requests: object, limits: object = {}, rest: object = {}) => ({
  name,
  image: IMAGE,
  resources: { requests, limits },
  ...rest,
});
const SIDECAR = { restartPolicy: "Always" };
const podOn = (nodeName: string, namespace: string, name: string, spec: object) =>
  object("v1", "Pod", { namespace, name }, { spec: { nodeName, ...spec } });
const setStatus = (kind: string, name: string, status: object, namespace = "default") =>
  cluster.kubectl(["patch", kind, name, "-n", namespace, "--subresource=status", "-p", JSON.stringify({ status })]);

beforeAll(async () => {
  cluster = await ownCluster();
  const gpu = { "example.com/gpu": "1" };
  const overhead = { cpu: "250m", memory: "120Mi" };
  await cluster.apply(
    object("v1", "Namespace", { name: "other" }),
    object("v1", "Node", { name: NODE }),
    object("node.k8s.io/v1", "RuntimeClass", { name: "vm" }, { handler: "vm", overhead: { podFixed: overhead } }),
    ...grant("ann", undefined, { resources: ["nodes"], verbs: READ }),
    ...grant("ann", "default", { resources: ["pods"], verbs: READ }),
  );
  await cluster.apply(
    ...Object.entries({ milli: "1288490188800m", decimal: "500k", binary: "1Gi" }).map(([name, memory]) =>
      podOn(NODE, "default", name, { containers: [container("main", { memory })] }),
    ),
    podOn(NODE, "other", "marker-sidecars", {
      initContainers: [
        container("early", { cpu: "900m" }, { cpu: "1" }),
        container("proxy", { cpu: "0.3", memory: "100Mi" }, { memory: "200Mi" }, SIDECAR),
        container("late", { cpu: "700m", memory: "10Mi" }),
      ],
      containers: [
        container("main", { cpu: "100m", memory: "300Mi", "ephemeral-storage": "2G", ...gpu }, { cpu: "5", ...gpu }),
      ],
    }),
    podOn(NODE, "other", "marker-overhead", {
      runtimeClassName: "vm",
      containers: [container("main", { cpu: "290m" }, { memory: "1e9" })],
    }),
    podOn(NODE, "other", "marker-resizing", { containers: [container("main", { cpu: "100m" })] }),
    podOn(NODE, "default", "finished", { containers: [container("main", { cpu: "1" })] }),
    podOn("elsewhere", "default", "away", { containers: [container("main", { cpu: "1" })] }),
  );
  const capacity = { cpu: "4", memory: "8Gi", "ephemeral-storage": "50Gi", pods: "110", "example.com/gpu": "2" };
  const resizing = {
    name: "main",
    image: IMAGE,
    imageID: "",
    ready: true,
    restartCount: 0,
    resources: { requests: { cpu: "400m" } },
  };
  await Promise.all([
    setStatus("node", NODE, { capacity, allocatable: { ...capacity, cpu: "3900m", memory: "7Gi" } }),
    setStatus("pod", "finished", { phase: "Succeeded" }),
    setStatus("pod", "marker-resizing", { phase: "Running", containerStatuses: [resizing] }, "other"),
  ]);
});
afterAll(() => cluster.stop());

async function loadAs(kubeconfig: string) {
  const view = await (await openApi(kubeconfig)).subscribe("nodeLoad", { name: NODE });
  await expect.poll(() => view.problem ?? view.data?.freshness).toBe("live");
  return view;
}

test("F16: a node's totals, and each of its pods' shares, equal those of kubectl describe", async () => {
  const [{ data: load }, described] = await Promise.all([
    loadAs(cluster.kubeconfig),
    cluster.kubectl(["describe", "node", NODE]),
  ]);
  const [podTable, totalsTable] = described.split(/Non-terminated Pods:|Allocated resources:|Events:/).slice(1);
  const cellsOf = (table: string) =>
    table
      .trim()
      .split("\n")
      .slice(3)
      .map((line) => line.trim().split(/\s{2,}/));
  // kubectl prints exact quantities, and we add floating-point ones: they must agree to a thousandth of a unit.
  const printed = (resource: string, cell: string) => {
    const [, quantity, percent] = /^(\S+)(?: \((\d+)%\))?$/.exec(cell)!;
    return [amountsOf({ [resource]: quantity })[resource].toFixed(3), percent && Number(percent)];
  };
  const ours = (resource: string, amounts: Record<string, number>) => [
    (amounts[resource] ?? 0).toFixed(3),
    resource.includes("/") ? undefined : percentOf(amounts[resource], load.allocatable[resource]),
  ];

  const totals = cellsOf(totalsTable);
  expect(totals.map(([resource]) => resource)).toEqual(["cpu", "memory", "ephemeral-storage", "example.com/gpu"]);
  for (const [resource, requests, limits] of totals) {
    expect([ours(resource, load.requests), ours(resource, load.limits)], resource).toEqual([
      printed(resource, requests),
      printed(resource, limits),
    ]);
  }

  const pods = cellsOf(podTable);
  expect([pods.length, load.podCount]).toEqual([6, 6]);
  for (const [, name, ...cells] of pods) {
    const { requests, limits } = load.pods.find((pod) => pod.name === name);
    expect(
      [ours("cpu", requests), ours("cpu", limits), ours("memory", requests), ours("memory", limits)],
      name,
    ).toEqual(["cpu", "cpu", "memory", "memory"].map((resource, index) => printed(resource, cells[index])));
  }

  const memoryOf = (name: string) => spellAmount("memory", load.pods.find((pod) => pod.name === name).requests.memory);
  expect([memoryOf("milli").text, memoryOf("decimal").exact, memoryOf("binary").text]).toEqual([
    "1.2Gi",
    "500,000 bytes",
    "1Gi",
  ]);
  expect(load.visibleNamespaces).toBeUndefined();
});

test("G02: for a user who sees one namespace, the totals count that one and say so", async () => {
  const view = await loadAs(cluster.kubeconfigFor("ann", { namespace: "default" }));
  expect(view.data).toMatchObject({ visibleNamespaces: ["default"], podCount: 3, limits: {} });
  expect(view.data.requests).toEqual({ memory: expect.closeTo(1288490188.8 + 500_000 + 1024 ** 3, 3) });
  expect(JSON.stringify(view.messages)).not.toMatch(/marker|other/);

  const stranger = await (await openApi(cluster.kubeconfigFor("nobody"))).subscribe("nodeLoad", { name: NODE });
  await expect.poll(() => stranger.problem?.code).toBe(403);
});
