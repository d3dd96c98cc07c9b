import { describe, expect, onTestFinished, test } from "vitest";
import { openApi } from "../../support/api.ts";
import { sharedCluster } from "../../support/cluster.ts";
import { faultRelay } from "../../support/fault-relay.ts";
import { grant, idlePod, pod, podSpec, READ, unique } from "../../support/objects.ts";

const cluster = sharedCluster();
const COUNT = "i=0; while true; do i=$((i+1)); echo $i; sleep 0.2; done";

async function newNamespace() {
  const namespace = await cluster.newNamespace("merged");
  onTestFinished(async () => {
    await cluster.kubectl(["delete", "pods", "--all", "-n", namespace, "--wait=false"]);
  });
  return { namespace, query: { namespaces: [namespace], tailLines: 5000 } };
}

/** Every line so far, as `pod/container text`. */
const linesOf = (view): string[] =>
  view.messages.flatMap(({ data }) =>
    (data?.lines ?? []).map(({ stream, text }) => {
      const { pod, container } = data.streams.find(({ id }) => id === stream);
      return `${pod}/${container} ${text}`;
    }),
  );
const from = (view, name: string) => linesOf(view).filter((line) => line.startsWith(`${name}/`));

describe.skipIf(!cluster.realNode)("the merged log of real pods", () => {
  test("starts in order of time, and follows each pod only while the viewer may (G02)", async () => {
    const [{ namespace, query }, user] = [await newNamespace(), unique("reader")];
    const logsOf = (name: string) =>
      grant(user, namespace, { resources: ["pods/log"], resourceNames: [name], verbs: ["get"] });
    const [ofA, ofB] = [logsOf("a"), logsOf("b")];
    await cluster.apply(
      ...grant(user, namespace, { resources: ["pods"], verbs: READ }),
      ...ofA,
      ...ofB,
      pod(namespace, "a", COUNT),
      pod(namespace, "b", COUNT),
    );
    for (const name of ["a", "b"]) {
      await expect.poll(() => cluster.kubectl(["logs", name, "-n", namespace]).catch(String)).toContain("\n8\n");
    }
    const api = await openApi(cluster.kubeconfigFor(user));
    const view = await api.subscribe("mergedLogs", query);
    await expect.poll(() => [from(view, "a")[0], from(view, "b")[0]]).toEqual(["a/main 1", "b/main 1"]);
    for (const { data } of view.messages) {
      const times = data.lines.map(({ time }) => time);
      expect(times).toEqual(times.toSorted());
    }

    for (const [topic, params] of [
      ["mergedLogs", query],
      ["logs", { namespace, name: "a", follow: true }],
    ] as const) {
      const recent = await api.subscribe(topic, { ...params, sinceSeconds: 1 });
      await expect.poll(() => recent.logLines().length).toBeGreaterThan(0);
      expect(recent.logLines()).not.toContain("1");
      recent.socket.close();
    }

    const revoke = ([, binding]: object[]) =>
      cluster.kubectl(["delete", "-f", "-"], { input: JSON.stringify(binding) });
    await revoke(ofB);
    await expect.poll(() => view.data.streams.find((stream) => stream.pod === "b").problem?.code).toBe(403);
    const [atA, atB] = [from(view, "a").length, from(view, "b").length];
    await expect.poll(() => from(view, "a").length).toBeGreaterThan(atA + 3);
    expect(from(view, "b")).toHaveLength(atB);
    await revoke(ofA);
    await expect.poll(() => view.problem?.code).toBe(403);

    await cluster.apply(...ofB);
    await expect.poll(() => from(view, "b").length).toBeGreaterThan(atB + 3);
    expect(from(view, "b")).toEqual(from(view, "b").map((_, index) => `b/main ${index + 1}`));
  });

  test("F20, F21: a new pod joins with its init container and odd lines, and so does its namesake", async () => {
    const { namespace, query } = await newNamespace();
    const view = await (await openApi(cluster.kubeconfig)).subscribe("mergedLogs", { ...query, tailLines: 0 });
    await expect.poll(() => view.data).toMatchObject({ state: "waiting", pods: 0 });

    const initContainers = [{ ...podSpec("echo ready").containers[0], name: "setup" }];
    const odd = "head -c 200000 /dev/zero | tr '\\0' x; echo; echo short; printf end";
    await cluster.apply(pod(namespace, "a", odd, { restartPolicy: "Never", initContainers }));
    const expected = ["a/setup ready", `a/main ${"x".repeat(200_000)}`, "a/main short", "a/main end"];
    await expect.poll(() => linesOf(view).toSorted()).toEqual(expected.toSorted());

    await cluster.kubectl(["delete", "pod/a", "-n", namespace]);
    await cluster.apply(pod(namespace, "a", "echo again", { restartPolicy: "Never" }));
    await expect.poll(() => view.data).toMatchObject({ pods: 1, streams: [], containers: ["main"] });
    await expect.poll(() => linesOf(view).slice(4)).toEqual(["a/main again"]);
  });

  test("a restarted container goes on, and a noisy pod holds up neither it nor the server", async () => {
    const { namespace, query } = await newNamespace();
    const api = await openApi(cluster.kubeconfig);
    const script =
      "if [ -f /dev/shm/ran ]; then echo second; sleep 600; else touch /dev/shm/ran; echo first; sleep 1; exit 1; fi";
    const early = await api.subscribe("mergedLogs", { ...query, labelSelector: "!noisy" });
    const noisy = pod(namespace, "noisy", "seq 1 100000; sleep 600");
    await cluster.apply(pod(namespace, "quiet", script), {
      ...noisy,
      metadata: { ...noisy.metadata, labels: { noisy: "" } },
    });
    await expect.poll(() => linesOf(early)).toEqual(["quiet/main first", "quiet/main second"]);
    await expect
      .poll(() => cluster.kubectl(["logs", "noisy", "--tail=1", "-n", namespace]).catch(String))
      .toBe("100000\n");

    // The viewer reads one batch at a time, and stops as soon as it has heard from the quiet pod.
    const view = await api.subscribe("mergedLogs", { ...query, tailLines: 100_000 }, { ack: false });
    view.socket.on("message", () => from(view, "quiet").length > 0 || view.ack());
    await expect.poll(() => from(view, "quiet")).toEqual(["quiet/main second"]);
    expect(from(view, "noisy").length).toBeLessThan(50_000);
    view.socket.on("message", view.ack);
    view.ack();
    await expect.poll(() => view.logLines().includes("100000")).toBe(true);
    expect(from(view, "noisy")).toHaveLength(50_000);
    expect(Math.max(...view.messages.map(({ data }) => data.lines.length))).toBeLessThan(20_000);
  });
});

test("at most 50 containers are followed, the rest are counted, and leaving closes every stream", async () => {
  const [{ namespace, query }, relay] = [await newNamespace(), await faultRelay(cluster)];
  const containers = Array.from({ length: 20 }, (_, index) => ({
    ...podSpec("true").containers[0],
    name: `c${index}`,
  }));
  const wide = (name: string) => ({ ...idlePod(namespace, name), spec: { schedulerName: "nobody", containers } });
  await cluster.apply(...["a", "b", "c", "d"].map(wide));
  // Eighty real containers would swamp the node, so the relay plays a kubelet whose containers say nothing.
  const open = new Set();
  relay.intercept(({ url }, response) => {
    if (!url!.includes("/log?")) return false;
    open.add(response.on("close", () => open.delete(response)));
    response.flushHeaders();
    return true;
  });
  const view = await (await openApi(relay.kubeconfig)).subscribe("mergedLogs", query);
  await expect.poll(() => [open.size, view.data]).toMatchObject([50, { pods: 4, omittedPods: 2, maxStreams: 50 }]);
  expect(relay.requests(/\/log\?/)).toHaveLength(50);

  view.change({ ...query, container: "c7" });
  await expect.poll(() => [open.size, view.data.omittedPods]).toEqual([4, 0]);
  view.socket.close();
  await expect.poll(() => open.size).toBe(0);
});
