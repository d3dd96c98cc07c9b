import { createServer } from "node:net";
import { inspect } from "node:util";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { requestJson } from "../../../src/kube/client.ts";
import { authority, issueCertificate } from "../../support/certificates.ts";
import { clientFor, failureOf, scratchFolder, trusted } from "../../support/kubeconfigs.ts";
import { connectProxy, listen, recordingServer, socksProxy } from "../../support/loopback.ts";

/** Stands in for DNS, and knows no name at all. */
const lookup = (_name: string, _options: unknown, answer) => answer(Object.assign(new Error(), { code: "ENOTFOUND" }));

async function get(cluster: object, options = {}) {
  return requestJson(await clientFor({ cluster, user: { token: "t" } }, { lookup, ...options }), { path: "/version" });
}

async function expectUnreachable(cluster: { server: string; [field: string]: unknown }, cause: RegExp, options = {}) {
  const error = await failureOf(get(cluster, options));
  expect(error).toMatchObject({ code: 503, reason: "Unreachable", message: expect.stringMatching(cause) });
  expect(error.message).toContain(cluster.server);
  expect(inspect(error, { depth: 10 })).not.toContain("hunter2");
}

async function closedPort() {
  const server = await listen(createServer(), "https");
  await server.close();
  return server.url;
}

describe("an unreachable server is explained", () => {
  test("when it refuses", async () => expectUnreachable({ server: await closedPort() }, /refused the connection/));

  test("when its name is unknown", () => expectUnreachable({ server: "https://api.test" }, /DNS/));

  test("when its handshake never ends", async () => {
    const { url } = await listen(createServer(), "https");
    await expectUnreachable({ server: url }, /in time/, { timing: { connectMs: 50 } });
  });

  test("when it does not speak TLS", async () => {
    const { port } = await recordingServer(undefined, { tls: false });
    await expectUnreachable({ server: `https://127.0.0.1:${port}` }, /does not speak TLS/);
  });
});

describe("G16: the server's certificate", () => {
  const hosts = ["127.0.0.1"];

  test.each([
    ["from another authority", { hosts }, /unknown authority/],
    ["that has expired", { issuer: authority, hosts, expired: true }, /expired certificate/],
    [
      "for another name",
      { issuer: authority, hosts: ["other.test"] },
      /for other.test, not for 127.0.0.1.*tls-server-name/,
    ],
  ])(
    "%s is refused before any credential is sent, unless the kubeconfig says otherwise",
    async (_name, terms, cause) => {
      const server = await recordingServer(undefined, { tls: await issueCertificate("server", terms) });
      await expectUnreachable({ server: server.url, ...trusted }, cause);
      expect(server.requests).toEqual([]);
      expect(await get({ server: server.url, "insecure-skip-tls-verify": true })).toEqual({});
    },
  );

  test("is checked with no authority in the kubeconfig, whatever the environment says", async () => {
    vi.stubEnv("NODE_TLS_REJECT_UNAUTHORIZED", "0");
    const warning = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
    onTestFinished(() => {
      vi.unstubAllEnvs();
      warning.mockRestore();
    });
    await expectUnreachable({ server: (await recordingServer()).url }, /unknown authority/);
  });

  test("F01: is checked against tls-server-name and not against the address", async () => {
    const { url } = await recordingServer();
    await expectUnreachable({ server: url, ...trusted, "tls-server-name": "other.test" }, /not for other.test/);
  });

  test("may come from an intermediate authority that the kubeconfig names", async () => {
    const issuer = await issueCertificate("intermediate", { issuer: authority });
    const { url } = await recordingServer(undefined, { tls: await issueCertificate("server", { issuer, hosts }) });
    expect(await get({ server: url, "certificate-authority-data": btoa(issuer.cert) })).toEqual({});
  });

  test("is not blamed for an authority that is no certificate", async () => {
    const cluster = { server: (await recordingServer()).url, "certificate-authority-data": btoa("text") };
    await expect(get(cluster)).rejects.toMatchObject({ reason: "BadKubeconfig" });
  });
});

describe.each([
  ["an http", connectProxy],
  ["an https", (options: object) => connectProxy({ ...options, tls: true })],
  ["a socks5", socksProxy],
])("F02: %s proxy", (_name, startProxy) => {
  test("gets the login from its URL, and resolves the server's name itself", async () => {
    const [server, proxy] = [await recordingServer(), await startProxy({ login: "me:p@ss" })];
    const proxyUrl = proxy.url.replace("//", "//me:p%40ss@");
    expect(await get({ server: `https://api.test:${server.port}`, ...trusted, "proxy-url": proxyUrl })).toEqual({});
    expect(proxy.targets).toEqual([`api.test:${server.port}`]);
    expect(server.requests[0]!.headers).not.toHaveProperty("proxy-authorization");
  });

  test("that refuses, or is down, is named without its password and not bypassed", async () => {
    const [server, proxy] = [await recordingServer(), await startProxy({ login: "me:other" })];
    const cluster = { server: server.url, ...trusted, "proxy-url": proxy.url.replace("//", "//me:hunter2@") };
    await expectUnreachable(cluster, new RegExp(`the proxy ${proxy.url} refused .*(407|Authentication)`));
    await proxy.close();
    await expectUnreachable(cluster, new RegExp(`the proxy ${proxy.url} refused .*running`));
    expect(server.sockets.size).toBe(0);
  });
});

test("HTTPS_PROXY is used, and proxy-url comes before it", async () => {
  const [server, ambient, named] = [await recordingServer(), await connectProxy(), await connectProxy()];
  const cluster = { server: `https://api.test:${server.port}`, ...trusted };
  const env = { HTTPS_PROXY: ambient.url };
  await get(cluster, { env });
  await get({ ...cluster, "proxy-url": named.url }, { env });
  expect([ambient.targets.length, named.targets.length]).toEqual([1, 1]);
});

test("with no authority in the kubeconfig, the system's are trusted", async () => {
  const { url } = await recordingServer();
  vi.stubEnv("SSL_CERT_FILE", scratchFolder().write("bundle.pem", authority.cert));
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await requestJson(await clientFor({ cluster: { server: url } }), { path: "/version" })).toEqual({});
});
