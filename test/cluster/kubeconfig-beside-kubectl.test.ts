import { execFile } from "node:child_process";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { requestJson } from "../../src/kube/client.ts";
import { loadKubeconfig } from "../../src/kube/kubeconfig/load.ts";
import { authority, clientCertificate } from "../support/certificates.ts";
import { sharedCluster } from "../support/cluster.ts";
import {
  clientFromFile,
  EXEC_V1,
  kubeconfigOf,
  scratchFolder,
  shellPlugin,
  trusted,
  type Sections,
} from "../support/kubeconfigs.ts";
import { recordingServer } from "../support/loopback.ts";

const me = await clientCertificate("me");
const certificateData = { "client-certificate-data": btoa(me.cert), "client-key-data": btoa(me.key) };
const oidc = { name: "oidc", config: { "idp-issuer-url": "https://127.0.0.1", "client-id": "c", "id-token": jwt() } };
const exec = { apiVersion: EXEC_V1, command: "bin/plugin", interactiveMode: "Never" };

function jwt() {
  return [{ alg: "none" }, { exp: 4e9 }, {}]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
}

async function kubectl(env: NodeJS.ProcessEnv, ...args: string[]) {
  const { kubectlPath, dir } = sharedCluster();
  // With no HOME, kubectl keeps its cache in the working folder.
  return (await promisify(execFile)(kubectlPath, args, { cwd: dir, env: { PATH: process.env.PATH, ...env } })).stdout;
}

function writeKubeconfig(sections: Sections) {
  const { write } = scratchFolder();
  write("pki/ca.crt", authority.cert);
  write("pki/me.crt", me.cert);
  write("pki/me.key", me.key);
  write("token", " from-file\n");
  const credential = { apiVersion: EXEC_V1, kind: "ExecCredential", status: { token: "from-plugin" } };
  write("bin/plugin", `#!/bin/sh\necho '${JSON.stringify(credential)}'\n`, 0o700);
  return write("config", kubeconfigOf(sections));
}

/** Requests the same path with kubectl and then with our client. */
async function requestWithBoth(sections: Sections, env = {}) {
  const KUBECONFIG = writeKubeconfig(sections);
  await kubectl({ KUBECONFIG, ...env }, "version");
  await requestJson(await clientFromFile(KUBECONFIG, { env }), { path: "/version", query: { timeout: "32s" } });
}

function expectSameRequests({ requests }: Awaited<ReturnType<typeof recordingServer>>) {
  const [theirs, ours] = [requests.at(-2)!, requests.at(-1)!].map(({ url, peer, headers }) => ({
    url,
    peer,
    headers: Object.fromEntries(
      Object.entries(headers).filter(([name]) => /^host|authorization|^impersonate/.test(name)),
    ),
  }));
  expect(ours).toEqual(theirs);
}

const version = (_request: unknown, response) => response.end('{"gitVersion": "v1.34.0"}');

test.each([
  ["a token", { token: "written" }],
  ["a token file", { tokenFile: "token" }],
  ["a token and a token file", { token: "written", tokenFile: "token" }],
  ["a token and a missing token file", { token: "written", tokenFile: "gone" }],
  ["a password", { username: "zoë", password: "a:b" }],
  ["certificate files", { "client-certificate": "pki/me.crt", "client-key": "./pki/../pki/me.key" }],
  ["certificate data and a token", { ...certificateData, token: "written" }],
  ["an oidc id-token", { "auth-provider": oidc }],
  ["an oidc id-token and a token", { "auth-provider": oidc, token: "written" }],
  ["a plugin with a relative path", { exec }],
  ["a plugin and a token", { exec, token: "written" }],
  ["a plugin and a certificate", { exec, ...certificateData }],
  ["unknown, null and empty fields", { token: "written", Token: "other", exec: null, tokenFile: "" }],
  [
    "impersonation",
    {
      token: "t",
      as: "zoë",
      "as-uid": "7",
      "as-groups": ["a", "b"],
      "as-user-extra": { "a.test/Scope (1%)": ["x", "y"] },
    },
  ],
])("sends what kubectl sends for %s", async (_name, user) => {
  const server = await recordingServer(version);
  await requestWithBoth({ cluster: { server: server.url, "certificate-authority": "pki/ca.crt" }, user });
  expectSameRequests(server);
});

test.each([
  ["https://HOST/k8s/clusters/c-1/", { token: "t" }],
  ["https://me:p%40ss@HOST", { token: "t" }],
  ["https://me:p%40ss@HOST", certificateData],
  ["http://HOST", { token: "t", as: "viewer" }],
  ["http://HOST", { exec }],
  ["HOST", { token: "t", ...certificateData }],
])("sends what kubectl sends to %s", async (pattern, user) => {
  const server = await recordingServer(version, pattern.startsWith("https") ? {} : { tls: false });
  await requestWithBoth({ cluster: { server: pattern.replace("HOST", `127.0.0.1:${server.port}`), ...trusted }, user });
  expectSameRequests(server);
});

test("hands plain HTTP to a proxy as kubectl does", async () => {
  const proxy = await recordingServer(version, { tls: false });
  await requestWithBoth(
    { cluster: { server: "http://api.test:8080/k8s" } },
    { http_proxy: `me:secret@127.0.0.1:${proxy.port}` },
  );
  expectSameRequests(proxy);
});

test.each([
  [EXEC_V1, { provideClusterInfo: true }],
  [`${EXEC_V1}beta1`, { interactiveMode: null }],
])("tells a %s plugin what kubectl tells it", async (apiVersion, fields) => {
  const plugin = shellPlugin(`VERSION=${apiVersion} issue '"token": "t"'`, { apiVersion, ...fields });
  const extensions = [{ name: "client.authentication.k8s.io/exec", extension: { audience: "a" } }];
  const { url } = await recordingServer(version);
  const cluster = { server: url, ...trusted, "tls-server-name": "api.test", "disable-compression": true, extensions };
  await requestWithBoth({ cluster, user: plugin.user });
  const [theirs, ours] = plugin.runs();
  expect(ours).toEqual(theirs);
});

test.each([
  [{ user: { token: "t", username: "me" } }],
  [{ user: { tokenFile: "token", username: "me" } }],
  [{ user: { token: 1234 } }],
  [{ user: { token: "t", "as-uid": "7" } }],
  [{ user: { ...certificateData, "client-key": "pki/me.key" } }],
  [{ user: { exec: { ...exec, interactiveMode: null } } }],
  [{ user: { "auth-provider": { name: "azure" } } }],
  [{ user: { token: "t" }, cluster: { "insecure-skip-tls-verify": true } }],
  [{ user: { token: "t" }, cluster: { "certificate-authority": "pki/ca.crt" } }],
])("refuses what kubectl refuses: %#", async ({ user, cluster }: Sections) => {
  const server = await recordingServer(version);
  const KUBECONFIG = writeKubeconfig({ user, cluster: { server: server.url, ...trusted, ...cluster } });
  await expect(kubectl({ KUBECONFIG }, "get", "--raw=/version")).rejects.toThrow(/error|Error/);
  await expect(clientFromFile(KUBECONFIG)).rejects.toMatchObject({ reason: "BadKubeconfig" });
});

test("merges a KUBECONFIG list as kubectl does", async () => {
  const { dir, write } = scratchFolder();
  const first = { ...kubeconfigOf({ name: "both", user: { token: "first" } }), "current-context": "" };
  const second = kubeconfigOf({
    name: "both",
    cluster: { server: "https://127.0.0.1:2", "tls-server-name": "second" },
    user: { token: "second", as: "second" },
    context: { namespace: "second" },
  });
  const third = kubeconfigOf({ name: "across", context: { user: "both", namespace: "third" } });
  const files = ["", join(dir, "absent"), write("1", first), write("empty", ""), write("2", second), write("3", third)];
  const env = { KUBECONFIG: files.join(delimiter) };
  const theirs = JSON.parse(await kubectl(env, "config", "view", "--raw", "--output=json"));
  const ours = await loadKubeconfig({ env });

  expect(ours.currentContext).toBe(theirs["current-context"]);
  expect(ours.contexts.map(({ name }) => name)).toEqual(theirs.contexts.map(({ name }) => name));
  for (const { name, context } of theirs.contexts) {
    const { cluster } = theirs.clusters.find((entry) => entry.name === context.cluster);
    const { user } = theirs.users.find((entry) => entry.name === context.user);
    expect(ours.resolve(name)).toMatchObject({
      server: cluster.server,
      tlsServerName: cluster["tls-server-name"],
      namespace: context.namespace,
      authentication: { token: user.token },
      impersonation: user.as,
    });
  }
});
