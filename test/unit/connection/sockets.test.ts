import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import { expect, test } from "vitest";
import { WebSocketServer, type WebSocket } from "ws";
import { serving } from "../../support/certificates.ts";
import { clientFor, shellPlugin, trusted } from "../../support/kubeconfigs.ts";
import { listen, recordingServer } from "../../support/loopback.ts";

const request = { path: "/exec", query: { command: ["a b", "c"] }, protocols: ["new", "old"] };

async function socketServer({ tls = true, admits = (_request: http.IncomingMessage): boolean => true } = {}) {
  const server = tls ? https.createServer({ cert: serving.cert, key: serving.key }) : http.createServer();
  const sockets = new WebSocketServer({ server, verifyClient: ({ req }) => admits(req), handleProtocols: () => "old" });
  const accepted = once(sockets, "connection") as Promise<[WebSocket, http.IncomingMessage]>;
  return { ...(await listen(server, tls ? "https" : "http")), accepted };
}

async function openOne(options?: Parameters<typeof clientFor>[1], signal?: AbortSignal) {
  const server = await socketServer();
  const client = await clientFor({ cluster: { server: server.url, ...trusted } }, options);
  const socket = await client.openSocket({ ...request, signal });
  return { client, socket, peer: (await server.accepted)[0] };
}

async function readAll({ messages }, into: string[] = []) {
  for await (const message of messages) into.push(String(message));
  return into;
}

test("a socket keeps the server's path, and asks a plugin again after a 401", async () => {
  const server = await socketServer({ admits: ({ headers }) => headers.authorization === "Bearer run-2" });
  const { user } = shellPlugin(`issue '"token": "run-'$RUN'"'`);
  const client = await clientFor({ cluster: { server: `${server.url}/k8s/one`, ...trusted }, user });
  expect((await client.openSocket(request)).protocol).toBe("old");
  const [, { url, headers }] = await server.accepted;
  expect([url, headers.host]).toEqual(["/k8s/one/exec?command=a+b&command=c", `127.0.0.1:${server.port}`]);
});

test("F02: a proxy for plain HTTP is given the whole address", async () => {
  const proxy = await socketServer({ tls: false });
  await (await clientFor({ cluster: { server: "http://api.test:8001", "proxy-url": proxy.url } })).openSocket(request);
  expect((await proxy.accepted)[1].url).toMatch(/^http:\/\/api.test:8001\/exec\?/);
});

test.each([
  [403, 403, "no entry"],
  [302, 502, "Redirects are not followed"],
  [200, 502, "did not open a WebSocket"],
])("an answer of %i in place of a socket is explained", async (status, code, words) => {
  const server = await recordingServer((_request, response) =>
    response.writeHead(status).end(JSON.stringify({ kind: "Status", message: "no entry" })),
  );
  const client = await clientFor({ cluster: { server: server.url, ...trusted } });
  await expect(client.openSocket(request)).rejects.toMatchObject({ code, message: expect.stringContaining(words) });
});

test("a server that never answers is a timeout, and G16: an untrusted one is refused", async () => {
  const { url } = await recordingServer(() => {});
  const patient = await clientFor({ cluster: { server: url, ...trusted } }, { timing: { headersMs: 50 } });
  await expect(patient.openSocket(request)).rejects.toMatchObject({ code: 504 });
  await expect((await clientFor({ cluster: { server: url } })).openSocket(request)).rejects.toThrow(
    "unknown authority",
  );
});

test("every message arrives before an orderly end, and a broken connection is an error", async () => {
  const sent = Array.from({ length: 100 }, (_, index) => String(index).repeat(1000));
  const [orderly, broken] = await Promise.all([openOne(), openOne()]);
  for (const { peer } of [orderly, broken]) for (const message of sent) peer.send(message);
  orderly.peer.close();
  expect(await readAll(orderly.socket)).toEqual(sent);

  broken.peer.ping(undefined, undefined, () => broken.peer.terminate());
  const received: string[] = [];
  await expect(readAll(broken.socket, received)).rejects.toMatchObject({ code: 502 });
  expect(received).toEqual(sent.slice(0, received.length));
});

test("its signal ends a socket, and so does closing the client", async () => {
  const cancel = new AbortController();
  const [cancelled, orphaned] = await Promise.all([openOne({}, cancel.signal), openOne()]);
  cancel.abort(new Error("no longer wanted"));
  await expect(readAll(cancelled.socket)).rejects.toThrow("no longer wanted");
  await orphaned.client.close();
  await expect(readAll(orphaned.socket)).rejects.toThrow("has been closed");
});

test("F22: a quiet socket is pinged", async () => {
  const { peer } = await openOne({ timing: { keepAliveMs: 20 } });
  let pings = 0;
  peer.on("ping", () => (pings += 1));
  await expect.poll(() => pings).toBeGreaterThan(2);
});
