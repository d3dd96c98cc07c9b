import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import net from "node:net";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { MAX_CONNECTIONS } from "../../../src/console/port-forward/forward.ts";
import { MAX_FORWARDS } from "../../../src/console/port-forward/forwards.ts";
import { openApi, type Api } from "../../support/api.ts";
import { sharedCluster } from "../../support/cluster.ts";
import { listen } from "../../support/loopback.ts";
import { grant, idlePod, object, unique } from "../../support/objects.ts";
import { postJson, removePods, startPods, webPod } from "../../support/streams.ts";

const cluster = sharedCluster();
const md5 = (bytes: Uint8Array) => createHash("md5").update(bytes).digest("hex");
const pageAt = async (url: string) => (await (await fetch(url)).text()).trim();

async function connect(port: number, host = "127.0.0.1") {
  const socket = net.connect({ port, host }).on("error", () => {});
  onTestFinished(() => void socket.destroy());
  await once(socket, "connect");
  return socket;
}

describe.skipIf(!cluster.realNode)("a port forward", () => {
  let namespace: string;
  const service = (name: string, spec: object) => object("v1", "Service", { namespace, name }, { spec });
  beforeAll(async () => {
    namespace = await cluster.newNamespace("forwards");
    const ports = [{ port: 80, targetPort: "web" }];
    await cluster.apply(
      service("web", { selector: { app: "web" }, ports }),
      service("empty", { selector: { app: "none" }, ports }),
      service("manual", { ports }),
      idlePod(namespace, "idle"),
    );
    const labels = { app: "web" };
    const pods = [webPod(namespace, "a", { labels }), webPod(namespace, "b", { labels, port: 9090 })];
    await startPods(cluster, namespace, ...pods);
  });
  afterAll(() => removePods(cluster, namespace));

  const inPod = (script: string) => cluster.kubectl(["exec", "-n", namespace, "b", "--", "sh", "-c", script]);
  const ask = (api: Api, request: object = {}) =>
    api.request("port-forwards", postJson({ resource: "pods", namespace, name: "b", port: 9090, ...request }));
  async function start(api: Api, request?: object) {
    const { status, body } = await ask(api, request);
    expect(status, body.message).toBe(201);
    return body;
  }
  const listed = async (api: Api) => (await api.get("port-forwards")).forwards;

  test("serves many connections at once, is listed live, and Stop cuts them and frees the port", async () => {
    const api = await openApi(cluster.kubeconfig);
    const view = await api.subscribe("portForwards");
    const { id, url, localPort } = await start(api);
    expect(url).toBe(`http://localhost:${localPort}/`);
    const idle = await connect(localPort);
    expect(await Promise.all(Array.from({ length: 8 }, () => pageAt(url)))).toEqual(Array(8).fill("b"));
    await expect.poll(() => view.data?.forwards).toMatchObject([{ id, state: "active", connections: 1 }]);
    // Another loopback address stands for every address that it must not listen on.
    await expect(connect(localPort, "127.0.0.2")).rejects.toThrow("ECONNREFUSED");

    expect((await api.request(`port-forwards/${id}`, { method: "DELETE" })).status).toBe(204);
    await expect.poll(() => [idle.destroyed, view.data.forwards]).toEqual([true, []]);
    await expect(connect(localPort)).rejects.toThrow("ECONNREFUSED");
    expect((await api.request(`port-forwards/${id}`, { method: "DELETE" })).status).toBe(404);
    expect(await pageAt((await start(api, { localPort })).url)).toBe("b");
  });

  test("carries bytes exactly in both directions, also for a client that closes its half first", async () => {
    const api = await openApi(cluster.kubeconfig);
    const bytes = randomBytes(4_000_000);
    await inPod("nc -l -p 7000 -e sh -c 'cat > /tmp/upload' < /dev/null > /dev/null 2>&1 &");
    await expect.poll(() => inPod("netstat -ltn")).toContain(":7000");
    (await connect((await start(api, { port: 7000 })).localPort)).end(bytes);
    await expect.poll(() => inPod("md5sum /tmp/upload || true")).toContain(md5(bytes));

    const { url, localPort } = await start(api);
    expect(md5(new Uint8Array(await (await fetch(`${url}upload`)).arrayBuffer()))).toBe(md5(bytes));
    const halfClosed = (await connect(localPort)).end("GET / HTTP/1.0\r\n\r\n");
    expect((await halfClosed.toArray()).join("")).toMatch(/^HTTP\/1.. 200 OK.*\r\nb\n$/s);
  });

  test("holds the pod back for a client that does not read", async () => {
    await inPod("nc -l -p 7001 -e cat /dev/zero < /dev/null > /dev/null 2>&1 &");
    await expect.poll(() => inPod("netstat -ltn")).toContain(":7001");
    const socket = await connect((await start(await openApi(cluster.kubeconfig), { port: 7001 })).localPort);
    await once(socket, "readable");
    const sentBytes = async () => Number(await inPod("awk '/lo:/ { print $2 }' /proc/net/dev"));
    const progress = async () => -(await sentBytes()) + (await sentBytes());
    // The readiness probe and TCP's own probes add a little.
    await expect.poll(progress).toBeLessThan(10_000);
    expect(await sentBytes()).toBeLessThan(200_000_000);
  });

  test("to a port that nothing listens on fails each connection, and says why", async () => {
    const api = await openApi(cluster.kubeconfig);
    await expect(pageAt((await start(api, { port: 81 })).url)).rejects.toThrow("fetch failed");
    const lastError = { message: "Nothing in the pod listens on port 81 of localhost." };
    await expect.poll(() => listed(api)).toMatchObject([{ state: "active", lastError }]);
  });

  test("to a Service resolves a named port in each pod, moves when one goes, and waits when there is none", async () => {
    const api = await openApi(cluster.kubeconfig);
    const { url, backend } = await start(api, { resource: "services", name: "web", port: 80 });
    expect([backend, await pageAt(url)]).toEqual([{ pod: "a", port: 8080 }, "a"]);
    await cluster.kubectl(["delete", "pod/a", "-n", namespace]);
    expect(await pageAt(url)).toBe("b");

    await cluster.kubectl(["label", "pod/b", "app-", "-n", namespace]);
    const waiting = { state: "waiting", reason: "The Service web has no ready pod." };
    await expect.poll(() => listed(api)).toMatchObject([waiting]);
    await expect(pageAt(url)).rejects.toThrow("fetch failed");
    await cluster.kubectl(["label", "pod/b", "app=web", "-n", namespace]);
    expect(await pageAt(url)).toBe("b");
  });

  test.each([
    [{ name: "missing" }, 404, "not found"],
    [{ name: "idle" }, 409, "is not running: Pending"],
    [{ resource: "services", name: "web", port: 81 }, 400, "has no TCP port 81"],
    [{ resource: "services", name: "empty", port: 80 }, 409, "has no ready pod"],
    [{ resource: "services", name: "manual", port: 80 }, 400, "has no selector"],
    [{ port: 65_536 }, 400, "port"],
    [{ resource: "nodes" }, 400, "resource"],
  ])("%j is refused", async (request, code, words) => {
    const api = await openApi(cluster.kubeconfig);
    expect((await ask(api, request)).body).toMatchObject({ code, message: expect.stringContaining(words) });
    expect(await listed(api)).toEqual([]);
  });

  test("is refused on a port in use, beyond the limit, and under --read-only", async () => {
    const api = await openApi(cluster.kubeconfig);
    const { port: localPort } = await listen(net.createServer(), "tcp");
    expect((await ask(api, { localPort })).body.reason).toBe("PortInUse");
    const answers = await Promise.all(Array.from({ length: MAX_FORWARDS + 1 }, () => ask(api)));
    expect(answers.map(({ status }) => status).filter((status) => status !== 201)).toEqual([429]);
    expect((await ask(await openApi(cluster.kubeconfig, { readOnly: true }))).body.reason).toBe("ReadOnly");
  });

  test("refuses connections beyond its limit, and takes them again when others have gone", async () => {
    const api = await openApi(cluster.kubeconfig);
    const { url, localPort } = await start(api);
    const sockets = await Promise.all(Array.from({ length: MAX_CONNECTIONS }, () => connect(localPort)));
    await expect(pageAt(url)).rejects.toThrow("fetch failed");
    const lastError = { message: expect.stringContaining("refused") };
    expect(await listed(api)).toMatchObject([{ connections: MAX_CONNECTIONS, lastError }]);
    for (const socket of sockets) socket.resetAndDestroy();
    await expect.poll(() => listed(api)).toMatchObject([{ connections: 0 }]);
    expect(await pageAt(url)).toBe("b");
  });

  test("G02: names a missing verb, and ends with its connections when the right is revoked", async () => {
    const user = unique("user");
    const [create, get] = ["create", "get"].map((verb) =>
      grant(user, namespace, { resources: ["pods/portforward"], verbs: [verb] }),
    );
    await cluster.apply(...create!);
    const api = await openApi(cluster.kubeconfigFor(user));
    expect((await ask(api)).body.message).toContain("You may not get pods/portforward");
    await cluster.apply(...get!);
    await expect.poll(async () => (await ask(api)).status).toBe(201);
    const [{ url, localPort }] = await listed(api);
    expect(await pageAt(url)).toBe("b");

    const open = await connect(localPort);
    await cluster.kubectl(["delete", "-f", "-"], { input: JSON.stringify(create![1]) });
    const ended = { state: "ended", reason: expect.stringContaining("You may not create pods/portforward") };
    await expect.poll(async () => [open.destroyed, ...(await listed(api))]).toMatchObject([true, ended]);
    await expect(connect(localPort)).rejects.toThrow("ECONNREFUSED");
  });

  test("ends when the kubeconfig gives its context another user", async () => {
    const kubeconfig = cluster.kubeconfigFor("admin");
    const api = await openApi(kubeconfig);
    const { localPort } = await start(api);
    writeFileSync(kubeconfig, readFileSync(cluster.kubeconfigFor("nobody")));
    await expect.poll(() => listed(api)).toEqual([]);
    await expect(connect(localPort)).rejects.toThrow("ECONNREFUSED");
  });
});
