import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { readText, requestJson, type KubeClient } from "../../src/kube/client.ts";
import { connect } from "../../src/kube/connection/connect.ts";
import { loadKubeconfig } from "../../src/kube/kubeconfig/load.ts";
import { sharedCluster } from "../support/cluster.ts";
import { clientFor, scratchFolder, shellPlugin } from "../support/kubeconfigs.ts";
import { connectProxy, socksProxy } from "../support/loopback.ts";

const cluster = sharedCluster();
const { tokens } = cluster;
const direct = { server: cluster.server, "certificate-authority": cluster.caFile };
const { port } = new URL(cluster.server);

async function whoAmI(client: KubeClient) {
  const path = "/apis/authentication.k8s.io/v1/selfsubjectreviews";
  const body = { apiVersion: "authentication.k8s.io/v1", kind: "SelfSubjectReview" };
  return (await requestJson(client, { method: "POST", path, body })).status.userInfo;
}
const nameOf = async (client: KubeClient) => (await whoAmI(client)).username;

describe("the API server knows us by", () => {
  test("a client certificate, also after it is replaced on disk", async () => {
    const { write } = scratchFolder();
    const install = ({ cert, key }) => ({
      "client-certificate": write("crt", cert),
      "client-key": write("key", key),
    });
    const client = await clientFor({ cluster: direct, user: install(cluster.certificateFor("carol")) });
    expect(await nameOf(client)).toBe("carol");
    install(cluster.certificateFor("dave"));
    expect(await nameOf(client)).toBe("dave");
  });

  test("a pod's token, also after it rotates", async () => {
    const { dir, write } = scratchFolder();
    write("token", tokens.alice);
    write("ca.crt", readFileSync(cluster.caFile));
    const env = { HOME: dir, KUBERNETES_SERVICE_HOST: "127.0.0.1", KUBERNETES_SERVICE_PORT: port };
    const client = connect((await loadKubeconfig({ env, serviceAccountDir: dir })).resolve());
    expect(await nameOf(client)).toBe("alice");
    write("token", tokens.bob);
    expect(await nameOf(client)).toBe("bob");
    await client.close();
  });

  test("a plugin's client certificate, after it has refused the plugin's token", async () => {
    const { cert, key } = cluster.certificateFor("erin");
    const plugin = shellPlugin(`if [ $RUN = 1 ]; then issue '"token": "revoked"'; else issue "$(cat fields)"; fi`);
    plugin.write("fields", JSON.stringify({ clientCertificateData: cert, clientKeyData: key }).slice(1, -1));
    expect(await nameOf(await clientFor({ cluster: direct, user: plugin.user }))).toBe("erin");
  });

  test("G06: the identity that the kubeconfig impersonates", async () => {
    const extra = { "example.com/team": ["a", "b"] };
    const user = { token: tokens.admin, as: "zoë", "as-uid": "7", "as-groups": ["ops"], "as-user-extra": extra };
    expect(await whoAmI(await clientFor({ cluster: direct, user }))).toEqual({
      username: "zoë",
      uid: "7",
      groups: ["ops", "system:authenticated"],
      extra,
    });
  });
});

test("the API server's refusals keep their code, and G16: an unknown authority is ours", async () => {
  const secrets = async (fields: object, token?: string) =>
    (await clientFor({ cluster: fields, user: { token } })).request({ path: "/api/v1/secrets" });
  await expect(secrets(direct, "wrong")).rejects.toMatchObject({ code: 401, reason: "Unauthorized" });
  await expect(secrets(direct, tokens.bob)).rejects.toMatchObject({
    code: 403,
    message: expect.stringContaining('"bob"'),
  });
  await expect(secrets({ server: cluster.server }, tokens.admin)).rejects.toThrow(/unknown authority/);
});

const admin = { token: tokens.admin };
const toLoopback = (_name: string, _options: unknown, answer) => answer(null, [{ address: "127.0.0.1", family: 4 }]);
const noNames = (_name: string, _options: unknown, answer) => answer(new Error("Only the proxy knows this name."));
const renamed = { ...direct, server: `https://api.test:${port}`, "tls-server-name": "kubernetes.default.svc" };
const through = async (proxy: Promise<{ url: string }>) =>
  clientFor({ cluster: { ...renamed, "proxy-url": (await proxy).url }, user: admin }, { lookup: noNames });

describe.each([
  ["F01: with tls-server-name", () => clientFor({ cluster: renamed, user: admin }, { lookup: toLoopback })],
  ["F02: through a CONNECT proxy", () => through(connectProxy())],
  ["F02: through a SOCKS proxy", () => through(socksProxy())],
  [
    "F03: in a context named by an ARN",
    () => clientFor({ name: "arn:aws:eks:eu-west-1:000000000000:cluster/demo", cluster: direct, user: admin }),
  ],
  [
    "F04: with a plugin that needs its args and env",
    () => {
      const fields = { args: [tokens.admin!.slice(0, 4)], env: [{ name: "REST", value: tokens.admin!.slice(4) }] };
      return clientFor({ cluster: direct, user: shellPlugin(`issue '"token": "'"$1$REST"'"'`, fields).user });
    },
  ],
])("%s", (_name, newClient) => {
  test("lists and watches work", async () => {
    const client = await newClient();
    const path = "/api/v1/namespaces/default/configmaps";
    const { resourceVersion } = (await requestJson(client, { path })).metadata;
    const watch = await client.request({ path, query: { watch: true, resourceVersion }, longRunning: true });
    const created = await requestJson(client, {
      method: "POST",
      path,
      body: { metadata: { generateName: "seen-" } },
    });
    let events = "";
    for await (const chunk of watch.body) {
      events += Buffer.from(chunk).toString();
      if (events.includes(created.metadata.uid)) break;
    }
    expect(events).toContain(created.metadata.uid);
    await requestJson(client, { method: "DELETE", path: `${path}/${created.metadata.name}` });
  });

  test.skipIf(!cluster.realNode)("pod logs work", async () => {
    const client = await newClient();
    const pods = "/api/v1/namespaces/demo/pods";
    async function logsOfRunningPods() {
      const { items } = await requestJson(client, {
        path: pods,
        query: { fieldSelector: "status.phase=Running" },
      });
      const logs = items.map(async ({ metadata, spec }) => {
        const query = { container: spec.containers[0].name, tailLines: 1 };
        return readText(
          await client.request({ path: `${pods}/${metadata.name}/log`, query, accept: "*/*", longRunning: true }),
        );
      });
      return (await Promise.all(logs)).join("");
    }
    await expect.poll(logsOfRunningPods).toMatch(/\S.*\n/);
  });
});
