import type { ServerResponse } from "node:http";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { readText, requestJson } from "../../../src/kube/client.ts";
import { clientFor, failureOf, trusted } from "../../support/kubeconfigs.ts";
import { connectProxy, recordingServer } from "../../support/loopback.ts";

async function setUp(answer?: Parameters<typeof recordingServer>[0], timing = {}) {
  const server = await recordingServer(answer);
  const client = await clientFor({ cluster: { server: server.url, ...trusted }, user: { token: "t" } }, { timing });
  return { server, client };
}
const path = "/api/v1/pods";

test("sends the query, and a body with exact integers", async () => {
  const { server, client } = await setUp();
  const query = { labelSelector: "a in (b),c=d+e", command: ["x", "y"], limit: 0, watch: false, absent: undefined };
  const contentType = "application/merge-patch+json";
  await requestJson(client, { method: "PATCH", path, query, contentType, body: { size: 2n ** 62n } });
  expect(server.requests).toMatchObject([
    {
      method: "PATCH",
      url: `${path}?labelSelector=a+in+%28b%29%2Cc%3Dd%2Be&command=x&command=y&limit=0&watch=false`,
      headers: { "content-type": contentType, accept: "application/json" },
      body: '{"size":4611686018427387904}',
    },
  ]);
});

test("G06: a caller can add no header, and cannot remove the kubeconfig's impersonation", async () => {
  const server = await recordingServer();
  const client = await clientFor({ cluster: { server: server.url, ...trusted }, user: { token: "t", as: "viewer" } });
  const headers = { "impersonate-group": "system:masters", connection: "impersonate-user", cookie: "a=b" };
  await requestJson(client, { path, headers });
  await expect(client.request({ path, accept: "*/*\r\nImpersonate-Group: system:masters" })).rejects.toThrow(/header/);
  expect(server.requests.map((request) => request.headers)).toEqual([
    {
      host: `127.0.0.1:${server.port}`,
      connection: "keep-alive",
      accept: "application/json",
      authorization: "Bearer t",
      "impersonate-user": "viewer",
      "user-agent": "quarterdeck",
    },
  ]);
});

test("G08: a redirect is reported and not followed", async () => {
  const elsewhere = await recordingServer();
  const location = `${elsewhere.url}/login?state=hunter2`;
  const { client } = await setUp((_, response) => response.writeHead(307, { location }).end());
  const error = await failureOf(client.request({ path }));
  expect(error).toMatchObject({ code: 502, message: expect.stringContaining(`redirect to ${elsewhere.url}/login. `) });
  expect(elsewhere.sockets.size).toBe(0);
});

test.each(["https://127.0.0.1/api", "api", "/api/../other", "/api/%2E%2e/other", "/api HTTP/1.1"])(
  "G08: the path %s cannot leave the configured server",
  async (path) => {
    const { server, client } = await setUp();
    await expect(client.request({ path })).rejects.toMatchObject({ code: 400 });
    expect(server.sockets.size).toBe(0);
  },
);

describe("connections", () => {
  test("are kept alive", async () => {
    const { server, client } = await setUp();
    for (let count = 0; count < 20; count++) await requestJson(client, { path });
    expect(server.sockets.size).toBeLessThanOrEqual(2);
  });

  test("are not used up by a thousand watches", async () => {
    const answer = (request, response: ServerResponse) =>
      request.url === "/watch" ? response.flushHeaders() : response.end("{}");
    const server = await recordingServer(answer, { tls: false });
    const client = await clientFor({ cluster: { server: server.url } });
    for (let batch = 0; batch < 10; batch++) {
      await Promise.all(Array.from({ length: 100 }, () => client.request({ path: "/watch", longRunning: true })));
    }
    expect(await requestJson(client, { path })).toEqual({});
  });

  test("that drop before the answer are tried again for a read, but never for a write", async () => {
    let count = 0;
    const { server, client } = await setUp((request, response) =>
      ++count % 2 ? request.socket.destroy() : response.end("{}"),
    );
    expect(await requestJson(client, { path })).toEqual({});
    await expect(client.request({ method: "POST", path, body: {} })).rejects.toThrow(/closed the connection/);
    expect(server.requests.map(({ method }) => method)).toEqual(["GET", "GET", "POST"]);
  });

  test("are freed when a reader leaves early", async () => {
    const { server, client } = await setUp((_, response) => response.write("line\n"));
    for await (const _chunk of (await client.request({ path, longRunning: true })).body) break;
    await expect.poll(() => [...server.sockets][0]!.destroyed).toBe(true);
  });
});

test("gzip is asked for except on loopback, for streams, and with disable-compression", async () => {
  const server = await recordingServer((request, response) => {
    if (!request.headers["accept-encoding"]) response.end('"plain"');
    else response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync('"packed"'));
  });
  const local = { server: server.url, ...trusted };
  const remote = { ...local, "proxy-url": (await connectProxy()).url };
  const get = async (cluster: object, longRunning = false) =>
    requestJson(await clientFor({ cluster }), { path, longRunning });
  expect(await get(remote)).toBe("packed");
  expect(await get(local)).toBe("plain");
  expect(await get(remote, true)).toBe("plain");
  expect(await get({ ...remote, "disable-compression": true })).toBe("plain");
});

describe("an error answer", () => {
  const status = JSON.stringify({ kind: "Status", code: 429, reason: "TooManyRequests", message: "Slow down." });

  test.each([
    [429, { "retry-after": "7" }, status, { reason: "TooManyRequests", message: "Slow down.", retryAfterMs: 7000 }],
    [503, { "retry-after": "Sat, 01 Jan 2000 00:00:00 GMT" }, "", { retryAfterMs: 0 }],
    [
      502,
      {},
      "<html><h1>nginx</h1></html>",
      { reason: "BadGateway", message: expect.stringMatching(/502 Bad Gateway\.$/) },
    ],
    [
      404,
      {},
      "no such\npage\n",
      { reason: "NotFound", message: expect.stringMatching(/404 Not Found: no such page$/) },
    ],
    [
      403,
      {},
      '{"message": "Not on the list"}',
      { reason: "Forbidden", message: expect.stringMatching(/: Not on the list$/) },
    ],
  ])("%i becomes a StatusError", async (code, headers, body, expected) => {
    const { client } = await setUp((_, response) => response.writeHead(code, headers).end(body));
    expect(await failureOf(client.request({ path }))).toMatchObject({ code, ...expected });
  });

  test("that never ends is cut off", async () => {
    const { client } = await setUp((_, response) => response.writeHead(500).write("x".repeat(1_000_000)));
    const error = await failureOf(client.request({ path, longRunning: true }));
    expect(error.code).toBe(500);
    expect(error.message.length).toBeLessThan(300);
  });
});

test("a body that is cut midway is a 502", async () => {
  const { client } = await setUp((request, response) => response.write('{"items": [', () => request.socket.end()));
  await expect(requestJson(client, { path })).rejects.toMatchObject({ code: 502, reason: "BadGateway" });
});

test("silence is a 504, except in the body of a long-running request", async () => {
  const open: ServerResponse[] = [];
  const { client } = await setUp(
    (request, response) => request.url === "/mute" || (open.push(response) && response.flushHeaders()),
    { headersMs: 1000, bodyMs: 100 },
  );
  const watch = await client.request({ path, longRunning: true });
  const errors = await Promise.all([path, "/mute"].map((path) => failureOf(requestJson(client, { path }))));
  expect(errors).toMatchObject([
    { code: 504, message: expect.stringContaining("went silent") },
    { code: 504, message: expect.stringContaining("did not answer in time") },
  ]);
  open[0]!.end("event");
  expect(await readText(watch)).toBe("event");
});

describe("before the answer, within its body and afterwards", () => {
  async function inFlight(signal?: AbortSignal) {
    const { server, client } = await setUp((request, response) => request.url === "/mute" || response.flushHeaders());
    const reading = failureOf(readText(await client.request({ path, longRunning: true, signal })));
    const waiting = failureOf(client.request({ path: "/mute", signal }));
    await expect.poll(() => server.requests).toHaveLength(2);
    return { client, errors: () => Promise.all([waiting, reading, failureOf(client.request({ path, signal }))]) };
  }

  test("an abort rejects with its reason", async () => {
    const controller = new AbortController();
    const { errors } = await inFlight(controller.signal);
    controller.abort(new Error("The viewer left."));
    for (const error of await errors()) expect(error).toBe(controller.signal.reason);
  });

  test("closing ends the request", async () => {
    const { client, errors } = await inFlight();
    await client.close();
    for (const error of await errors())
      expect(error).toMatchObject({ code: 503, message: expect.stringContaining("closed") });
  });
});
