import { rmSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { readText, requestJson } from "../../../src/kube/client.ts";
import { authority, clientCertificate, issueCertificate } from "../../support/certificates.ts";
import { clientFor, failureOf, scratchFolder, shellPlugin, trusted } from "../../support/kubeconfigs.ts";
import { recordingServer } from "../../support/loopback.ts";

const path = "/api";
const NUMBERED = `issue '"token": "t'$RUN'"'`;

/** A server that refuses the tokens in `revoked`. */
async function setUp(user: object, options = {}) {
  const revoked = new Set<string>();
  const tokenOf = ({ headers }) => headers.authorization?.replace("Bearer ", "");
  const server = await recordingServer((request, response) =>
    response.writeHead(revoked.has(tokenOf(request)) ? 401 : 200).end("{}"),
  );
  const client = await clientFor({ cluster: { server: server.url, ...trusted }, user }, options);
  return { client, revoked, get: () => requestJson(client, { path }), tokens: () => server.requests.map(tokenOf) };
}

function controlClock() {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  return (ms: number) => vi.setSystemTime(Date.now() + ms);
}

describe("files", () => {
  test("a token file is followed, and its last token stands while it is empty or gone", async () => {
    const { write } = scratchFolder();
    const tokenFile = write("token", "one\n");
    const { get, tokens } = await setUp({ tokenFile });
    for (const change of [() => {}, () => write("token", "two"), () => write("token", ""), () => rmSync(tokenFile)]) {
      change();
      await get();
    }
    expect(tokens()).toEqual(["one", "two", "two", "two"]);
  });

  test("a write that is refused while its token rotates is sent again, whole", async () => {
    const { write } = scratchFolder();
    const server = await recordingServer((request, response) => {
      write("token", "two");
      response.writeHead(request.headers.authorization === "Bearer two" ? 201 : 401).end("{}");
    });
    const client = await clientFor({
      cluster: { server: server.url, ...trusted },
      user: { tokenFile: write("token", "one") },
    });
    await requestJson(client, { method: "POST", path, body: { a: 1 } });
    expect(server.requests.map(({ body }) => body)).toEqual(['{"a":1}', '{"a":1}']);
  });

  test("a rotated client certificate is used once its key matches, and open watches go on", async () => {
    const { write } = scratchFolder();
    const [old, renewed] = [await clientCertificate("old"), await clientCertificate("renewed")];
    let watching: ServerResponse | undefined;
    const server = await recordingServer((_, response) =>
      watching ? response.end("{}") : (watching = response).flushHeaders(),
    );
    const user = { "client-certificate": write("crt", old.cert), "client-key": write("key", old.key) };
    const client = await clientFor({ cluster: { server: server.url, ...trusted }, user });
    const watch = await client.request({ path, longRunning: true });
    write("crt", renewed.cert);
    await requestJson(client, { path });
    write("key", renewed.key);
    await requestJson(client, { path });
    expect(server.requests.map(({ peer }) => peer)).toEqual(["old", "old", "renewed"]);
    watching!.end("event");
    expect(await readText(watch)).toBe("event");
  });

  test("a replaced certificate authority is followed", async () => {
    const { write } = scratchFolder();
    const file = write("ca.crt", (await issueCertificate("former authority")).cert);
    const client = await clientFor({
      cluster: { server: (await recordingServer()).url, "certificate-authority": file },
    });
    await expect(client.request({ path })).rejects.toThrow(/unknown authority/);
    write("ca.crt", authority.cert);
    expect(await requestJson(client, { path })).toEqual({});
  });
});

test("a refused token is not sent twice, and the error says what to do", async () => {
  const { get, revoked, tokens } = await setUp({ token: "hunter2" });
  revoked.add("hunter2");
  await expect(get()).rejects.toMatchObject({ code: 401, message: expect.stringContaining("token may have expired") });
  expect(tokens()).toHaveLength(1);
});

test("a 401 says when the client certificate expired", async () => {
  const { cert, key } = await clientCertificate("me", true);
  const { get, revoked } = await setUp({
    "client-certificate-data": btoa(cert),
    "client-key-data": btoa(key),
    token: "t",
  });
  revoked.add("t");
  await expect(get()).rejects.toThrow(/client certificate expired at \d{4}-/);
});

test("a key that belongs to another certificate is named as the fault", async () => {
  const { cert } = await clientCertificate("me");
  const { get } = await setUp({ "client-certificate-data": btoa(cert), "client-key-data": btoa(authority.key) });
  await expect(get()).rejects.toMatchObject({
    reason: "CredentialsFailed",
    message: expect.stringContaining("another"),
  });
});

describe("an exec plugin", () => {
  const many = <Result>(work: () => Promise<Result>) => Promise.all(Array.from({ length: 10 }, work));

  test("runs once for all waiting requests, and once more when they are all refused", async () => {
    const plugin = shellPlugin(NUMBERED);
    const { get, revoked } = await setUp(plugin.user);
    await many(get);
    await get();
    expect(plugin.runs()).toHaveLength(1);
    revoked.add("t1");
    await many(get);
    expect(plugin.runs()).toHaveLength(2);
  });

  test("F04: runs again at expiry and not before", async () => {
    const advance = controlClock();
    const expiry = new Date(Date.now() + 60_000).toISOString();
    const plugin = shellPlugin(`issue '"token": "t'$RUN'", "expirationTimestamp": "${expiry}"'`);
    const { get, tokens } = await setUp(plugin.user);
    for (const elapsedMs of [0, 59_000, 2000, 0]) {
      advance(elapsedMs);
      await get();
    }
    // The second token is stale on arrival, as it would seem with a wrong clock, and still does not cause a run each time.
    expect(tokens()).toEqual(["t1", "t1", "t2", "t2"]);
  });

  test("that fails gives its own words, and is left alone for a while", async () => {
    const advance = controlClock();
    const plugin = shellPlugin(
      `[ $RUN = 1 ] && { printf '\\033[31mSSO session expired\\033[0m' >&2; exit 3; }; ${NUMBERED}`,
    );
    const onPluginStderr = vi.fn();
    const { get } = await setUp(plugin.user, { onPluginStderr });
    for (let count = 0; count < 5; count++) {
      const message = expect.stringMatching(/exit code 3\.\nSSO session expired$/);
      await expect(get()).rejects.toMatchObject({ code: 503, reason: "CredentialsFailed", message });
    }
    expect(onPluginStderr).toHaveBeenCalledExactlyOnceWith(expect.stringContaining("SSO session expired"));
    advance(1000);
    expect(await get()).toEqual({});
  });

  test("whose every token is refused is not run for every request", async () => {
    const advance = controlClock();
    const plugin = shellPlugin(NUMBERED);
    const { get, revoked } = await setUp(plugin.user);
    revoked.add("t1").add("t2");
    for (let count = 0; count < 5; count++) await expect(get()).rejects.toMatchObject({ code: 401 });
    expect(plugin.runs()).toHaveLength(2);
    advance(1000);
    expect(await get()).toEqual({});
  });

  test.each([
    ["echo hunter2", {}, /did not print an ExecCredential/],
    ["issue ''", {}, /neither a token nor a client certificate/],
    [`issue '"clientKeyData": "hunter2"'`, {}, /unusable credential/],
    [`issue '"token": "hunter2", "expirationTimestamp": "soon"'`, {}, /not a time/],
    [`issue '"token": "hunter2\\nmore"'`, {}, /line break/],
    [`VERSION=v2 issue '"token": "hunter2"'`, {}, /answered in v2/],
    ["exec yes hunter2", {}, /more than 1 MB/],
    ["", { command: "no-such-plugin", installHint: "Get it from the wiki." }, /not found. Get it from the wiki/],
    ["", { command: "./config" }, /not executable/],
    ["", { args: ["hunter2\0"] }, /could not be started/],
    ["", { interactiveMode: "Always" }, /needs a terminal/],
  ])("`%s` with %j is explained without its output", async (script, fields, message) => {
    const error = await failureOf((await setUp(shellPlugin(script, fields).user)).get());
    expect(error).toMatchObject({ reason: "CredentialsFailed", message: expect.stringMatching(message) });
    expect(error.message).not.toContain("hunter2");
  });

  const HANG = "echo $$ >&2; exec sleep 600";
  const expectEnded = (pid: string) =>
    expect
      .poll(() => failureOf(Promise.resolve().then(() => process.kill(Number(pid), 0))))
      .toMatchObject({ code: "ESRCH" });

  test("that hangs is ended at the time limit", async () => {
    const error = await failureOf((await setUp(shellPlugin(HANG).user, { timing: { pluginMs: 500 } })).get());
    expect(error.message).toMatch(/did not finish within 0.5 s/);
    await expectEnded(error.message.split("\n")[1]);
  });

  test("goes on when one request gives up, and is ended when the client closes", async () => {
    let pid = "";
    const { client, get } = await setUp(shellPlugin(HANG).user, { onPluginStderr: (text: string) => (pid = text) });
    const controller = new AbortController();
    const [leaving, staying] = [failureOf(client.request({ path, signal: controller.signal })), failureOf(get())];
    await expect.poll(() => pid).not.toBe("");
    controller.abort();
    expect(await leaving).toBe(controller.signal.reason);
    expect(process.kill(Number(pid), 0)).toBe(true);
    await client.close();
    expect((await staying).message).toMatch(/has been closed/);
    await expectEnded(pid);
  });

  test("may leave a child behind that holds its output open", async () => {
    const plugin = shellPlugin(`(while [ -e plugin ]; do sleep 0.1; done) & ${NUMBERED}`);
    expect(await (await setUp(plugin.user)).get()).toEqual({});
    rmSync(join(plugin.dir, "plugin"));
  });
});
