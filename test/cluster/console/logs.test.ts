import { describe, expect, test } from "vitest";
import { openApi } from "../../support/api.ts";
import { sharedCluster } from "../../support/cluster.ts";
import { faultRelay } from "../../support/fault-relay.ts";
import { grant, object, pod, READ, unique } from "../../support/objects.ts";

const cluster = sharedCluster();
const COUNT = "i=0; while true; do i=$((i+1)); echo $i; sleep 0.1; done";
const countTo = (length: number) => Array.from({ length }, (_, index) => String(index + 1));

describe.skipIf(!cluster.realNode)("a real pod's logs", () => {
  async function start(script: string, spec = {}) {
    const namespace = await cluster.newNamespace("logs");
    await cluster.apply(pod(namespace, "app", script, spec));
    return { namespace, name: "app", follow: true };
  }
  const remove = ({ namespace }: { namespace: string }) =>
    cluster.kubectl(["delete", "pod/app", "-n", namespace, "--wait=false"]);

  test("F20, G10: a 200 KB line and an unfinished one both show, and a download is never a page", async () => {
    const query = await start("head -c 200000 /dev/zero | tr '\\0' x; echo; echo '<script>'; printf end", {
      restartPolicy: "Never",
    });
    const api = await openApi(cluster.kubeconfig);
    const view = await api.subscribe("logs", query);
    await expect.poll(() => view.data).toMatchObject({ state: "ended", note: "The container exited with code 0." });
    expect(view.logLines()).toEqual(["x".repeat(200_000), "<script>", "end"]);

    const { text, headers } = await api.request(`resources/pods/app/log?namespace=${query.namespace}`);
    expect(text).toBe(await cluster.kubectl(["logs", "app", "-n", query.namespace]));
    expect(Object.fromEntries(headers)).toMatchObject({
      "content-type": "text/plain; charset=utf-8",
      "content-disposition": "attachment",
      "content-security-policy": expect.stringContaining("sandbox"),
      "x-content-type-options": "nosniff",
    });
  });

  test("following goes on through a cut connection, with no line lost or repeated", async () => {
    const query = await start(COUNT);
    const relay = await faultRelay(cluster);
    const view = await (await openApi(relay.kubeconfig)).subscribe("logs", query);
    await expect.poll(() => view.logLines().length).toBeGreaterThan(3);
    relay.cut(/\/log\?/);
    const atCut = view.logLines().length;
    await expect.poll(() => view.logLines().length).toBeGreaterThan(atCut + 15);
    expect(view.logLines()).toEqual(countTo(view.logLines().length));
    expect(relay.requests(/\/log\?.*sinceTime/).length).toBeGreaterThan(0);
    await remove(query);
  });

  test("following goes on into a restarted container, and previous gives the run before", async () => {
    const script =
      "if [ -f /state/ran ]; then echo second; sleep 600; else touch /state/ran; echo first; sleep 2; exit 1; fi";
    const containers = pod("", "", script).spec.containers.map((main) => ({
      ...main,
      volumeMounts: [{ name: "state", mountPath: "/state" }],
    }));
    const query = await start(script, { containers, volumes: [{ name: "state", emptyDir: {} }] });
    const api = await openApi(cluster.kubeconfig);
    const view = await api.subscribe("logs", query);
    await expect.poll(view.logLines).toEqual(["first", "second"]);

    const previous = await api.subscribe("logs", { ...query, previous: true });
    await expect.poll(() => previous.data?.state).toBe("ended");
    expect(previous.logLines()).toEqual(["first"]);
    await remove(query);
  });

  test("a viewer that does not read holds the log back, and later gets all of it", async () => {
    // containerd drops what it has not copied yet when a container exits.
    const query = await start("seq 1 60000; sleep 2", { restartPolicy: "Never" });
    await cluster.kubectl([
      "wait",
      "--for",
      "jsonpath={.status.phase}=Succeeded",
      "pod/app",
      "-n",
      query.namespace,
      "--timeout",
      "50s",
    ]);
    const api = await openApi(cluster.kubeconfig);
    const [slow, quick] = [await api.subscribe("logs", query, { ack: false }), await api.subscribe("logs", query)];
    await expect.poll(() => quick.data?.state).toBe("ended");

    expect(slow.messages).toHaveLength(1);
    slow.socket.on("message", slow.ack);
    slow.ack();
    await expect.poll(() => slow.data.state).toBe("ended");
    expect(slow.logLines().join()).toBe(countTo(60_000).join());
    expect(Math.max(...slow.messages.map((message) => message.data.lines.length))).toBeLessThan(20_000);
  });

  test("G02: a revoked right stops a followed log, on the socket and over HTTP", async () => {
    const [query, user] = [await start(COUNT), unique("reader")];
    const [role, binding] = grant(user, query.namespace, { resources: ["pods/log"], verbs: READ });
    await cluster.apply(role!, binding!);
    const api = await openApi(cluster.kubeconfigFor(user));
    const view = await api.subscribe("logs", query);
    await expect.poll(() => view.logLines().length).toBeGreaterThan(0);
    const stream = await fetch(`${api.base}/api/v1/resources/pods/app/log?namespace=${query.namespace}&follow=true`, {
      headers: { authorization: `Bearer ${api.token}` },
    });
    expect(stream.status).toBe(200);

    await cluster.kubectl(["delete", "-f", "-"], { input: JSON.stringify(binding) });
    await expect.poll(() => view.problem?.code).toBe(403);
    await expect(stream.text()).rejects.toThrow("terminated");
    await remove(query);
  });

  test("a container that cannot start says why, and a wrong container is named", async () => {
    const api = await openApi(cluster.kubeconfig);
    const query = { namespace: "demo", name: "mailer", follow: true };
    const view = await api.subscribe("logs", query);
    await expect
      .poll(() => view.data)
      .toMatchObject({ state: "waiting", note: expect.stringContaining("CreateContainerConfigError") });
    view.change({ ...query, container: "absent" });
    await expect.poll(() => view.problem).toMatchObject({ code: 400, message: expect.stringContaining("absent") });
  });
});

test("a pod on the simulated node says that it has no logs", async () => {
  const [namespace, nodeName] = [await cluster.newNamespace("simulated"), unique("node")];
  const relay = await faultRelay(cluster);
  // A second node would draw the shared demo's DaemonSet, so only the answers about it are made up.
  const node = object("v1", "Node", { name: nodeName, labels: { "quarterdeck.dev/simulated": "true" } });
  const answers = { [nodeName]: node, app: pod(namespace, "app", "true", { nodeName }) };
  relay.intercept((request, response) => {
    const answer = answers[request.url!.split("/").at(-1)!];
    return Boolean(answer && response.end(JSON.stringify(answer)));
  });
  const { body } = await (await openApi(relay.kubeconfig)).request(`resources/pods/app/log?namespace=${namespace}`);
  expect(body).toMatchObject({ reason: "SimulatedNode", message: expect.stringContaining("no logs") });
});
