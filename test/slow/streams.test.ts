import { createHash } from "node:crypto";
import net from "node:net";
import { setTimeout as pause } from "node:timers/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import { SIMULATED_NODE_LABEL } from "../../src/model/simulated-node.ts";
import { openApi } from "../support/api.ts";
import { ownCluster, type OwnCluster } from "../support/cluster.ts";
import { listen } from "../support/loopback.ts";
import { IMAGE, object, pod } from "../support/objects.ts";
import { openShell, postJson, startPods, webPod } from "../support/streams.ts";

const IDLE_LIMIT_MS = 25_000;
const app = { namespace: "", name: "app" };
let cluster: OwnCluster;

beforeAll(async () => {
  cluster = await ownCluster({ node: "auto" });
  app.namespace = await cluster.newNamespace("streams");
  if (cluster.realNode) await startPods(cluster, app.namespace, webPod(app.namespace, app.name));
});
afterAll(() => cluster.stop());

/** Passes TCP on to a server on loopback, and drops a connection on which nothing has moved for a while. */
async function impatientProxy(target: string) {
  const { port, protocol } = new URL(target);
  const server = net.createServer((client) => {
    const upstream = net.connect(Number(port), "127.0.0.1");
    client.setTimeout(IDLE_LIMIT_MS, () => client.destroy()).on("close", () => upstream.destroy());
    client.pipe(upstream.on("error", () => client.destroy())).pipe(client);
  });
  return (await listen(server, protocol.slice(0, -1))).url;
}

test("F22: an idle shell outlasts proxies on both sides that drop idle connections", async ({ skip }) => {
  skip(!cluster.realNode);
  const api = await openApi(cluster.kubeconfigFor("admin", { server: await impatientProxy(cluster.server) }));
  const proxied = await impatientProxy(api.base);
  const shell = await (await openShell({ ...api, base: proxied }, app)).prompt();
  shell.type("kept=$((6 * 7)); echo se''t\n");
  await shell.shows("set");

  // A connection that is younger than the shell's last word, and has no keep-alive, shows that the limit has passed.
  const witness = net.connect(Number(new URL(proxied).port), "127.0.0.1").on("error", () => {});
  await new Promise((resolve) => witness.resume().on("close", resolve));
  shell.type("echo $kept.\n");
  await shell.shows("42.");
});

test("a slow reader gets all of a file, by download and through a forward", { timeout: 120_000 }, async ({ skip }) => {
  skip(!cluster.realNode);
  const script = "head -c 24000000 /dev/urandom | tee /tmp/large | md5sum";
  const [sum] = (await cluster.kubectl(["exec", "-n", app.namespace, "app", "--", "sh", "-c", script])).split(" ");
  const api = await openApi(cluster.kubeconfig);
  const { body: forward } = await api.request("port-forwards", postJson({ ...app, resource: "pods", port: 8080 }));

  // The pod finishes long before the reader, with megabytes still on their way.
  async function readSlowly(response: Response) {
    const hash = createHash("md5");
    for await (const chunk of response.body!) {
      hash.update(chunk);
      await pause(chunk.length / 1200);
    }
    return hash.digest("hex");
  }
  const file = `${api.base}/api/v1/resources/pods/app/file?namespace=${app.namespace}&path=/tmp/large`;
  const responses = [fetch(file, { headers: { authorization: `Bearer ${api.token}` } }), fetch(`${forward.url}large`)];
  expect(await Promise.all(responses.map((response) => response.then(readSlowly)))).toEqual([sum, sum]);
});

test("a pod of a simulated node says that it has no terminal", async () => {
  const { namespace } = app;
  await cluster.apply(
    object("v1", "Node", { name: "played", labels: { [SIMULATED_NODE_LABEL]: "true" } }),
    pod(namespace, "played", "true", { nodeName: "played" }),
  );
  const api = await openApi(cluster.kubeconfig);
  const { problem } = await (await openShell(api, { namespace, name: "played" })).ended();
  expect(problem).toMatchObject({ reason: "SimulatedNode", message: expect.stringContaining("has no terminals") });
  const debug = await api.request(`resources/pods/played/debug?namespace=${namespace}`, postJson({ image: IMAGE }));
  expect(debug.body).toEqual(problem);
});
