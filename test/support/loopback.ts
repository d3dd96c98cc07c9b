// Servers and proxies on loopback, each closed when the test that started it ends.
import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import net from "node:net";
import type { TLSSocket } from "node:tls";
import { onTestFinished } from "vitest";
import { serving } from "./certificates.ts";

export async function listen(server: net.Server, scheme: string) {
  const sockets = new Set<net.Socket>();
  server.on("connection", (socket) => sockets.add(socket.on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = async () => {
    for (const socket of sockets) socket.destroy();
    await new Promise((resolve) => server.close(resolve));
  };
  onTestFinished(close);
  const { port } = server.address() as net.AddressInfo;
  return { url: `${scheme}://127.0.0.1:${port}`, port, sockets, close };
}

/** Records each request, and by default answers `{}`. `tls: false` makes it plain HTTP. */
export async function recordingServer(
  answer: http.RequestListener = (_request, response) => response.end("{}"),
  { tls = serving }: { tls?: false | { cert: string; key: string } } = {},
) {
  const requests: { url: string; method: string; headers: http.IncomingHttpHeaders; body: string; peer?: string }[] =
    [];
  const record: http.RequestListener = (request, response) => {
    const { url = "", method = "", headers } = request;
    const peer = tls ? (request.socket as TLSSocket).getPeerCertificate().subject?.CN : undefined;
    let body = "";
    request.on("data", (chunk) => (body += chunk));
    request.on("end", () => {
      requests.push({ url, method, headers, body, peer: peer as string | undefined });
      answer(request, response);
    });
  };
  const server = tls
    ? https.createServer({ cert: tls.cert, key: tls.key, requestCert: true, rejectUnauthorized: false }, record)
    : http.createServer(record);
  return { ...(await listen(server, tls ? "https" : "http")), requests };
}

/** Whatever name it is asked for, a proxy here goes to that port on loopback. */
function join(client: net.Socket, port: number, greeting: string | Buffer) {
  const upstream = net.connect(port, "127.0.0.1", () => {
    client.write(greeting);
    client.pipe(upstream).pipe(client);
  });
  upstream.on("error", () => client.destroy());
  client.on("error", () => {}).on("close", () => upstream.destroy());
}

export async function connectProxy({ tls = false, login }: { tls?: boolean; login?: string } = {}) {
  const targets: string[] = [];
  const server = tls ? https.createServer({ cert: serving.cert, key: serving.key }) : http.createServer();
  server.on("connect", (request: http.IncomingMessage, client: net.Socket) => {
    if (login && request.headers["proxy-authorization"] !== `Basic ${btoa(login)}`) {
      client.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
      return;
    }
    targets.push(request.url!);
    join(client, Number(request.url!.split(":").at(-1)), "HTTP/1.1 200 OK\r\n\r\n");
  });
  return { ...(await listen(server, tls ? "https" : "http")), targets };
}

export async function socksProxy({ login }: { login?: string } = {}) {
  const targets: string[] = [];
  async function serve(client: net.Socket) {
    const next = async (): Promise<Buffer> => (await once(client, "data"))[0];
    await next();
    client.write(Buffer.from([5, login ? 2 : 0]));
    if (login) {
      const offer = await next();
      const userEnd = 2 + offer[1]!;
      const accepted = `${offer.toString("utf8", 2, userEnd)}:${offer.toString("utf8", userEnd + 1)}` === login;
      client.write(Buffer.from([1, accepted ? 0 : 1]));
      if (!accepted) return;
    }
    const request = await next();
    const host = request[3] === 3 ? request.subarray(5, -2).toString() : request.subarray(4, -2).join(".");
    const port = request.readUInt16BE(request.length - 2);
    targets.push(`${host}:${port}`);
    join(client, port, Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
  }
  const server = net.createServer((client) => void serve(client).catch(() => client.destroy()));
  return { ...(await listen(server, "socks5")), targets };
}
