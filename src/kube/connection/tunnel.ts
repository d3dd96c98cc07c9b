import { once } from "node:events";
import { request, STATUS_CODES, type IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import { SocksClient } from "socks";
import { messageOf } from "../../model/errors.ts";
import { addressOf, userOf } from "../kubeconfig/server-url.ts";
import { basic } from "./credential.ts";
import { ProxyError } from "./failures.ts";

const isSocks = (proxy: URL) => proxy.protocol.startsWith("socks");

/** Plain HTTP is handed to an HTTP proxy request by request, because most of them tunnel only to TLS ports. */
export function forwardsRequests(proxy: URL, server: URL): boolean {
  return server.protocol === "http:" && !isSocks(proxy);
}

export function proxyHeaders(proxy: URL): Record<string, string> {
  const user = userOf(proxy);
  return user ? { "proxy-authorization": basic(user) } : {};
}

/** Asks the proxy at the far end of the socket to join it to the server, whose name the proxy resolves. */
export function openTunnel(socket: Socket, proxy: URL, server: URL): Promise<void> {
  return isSocks(proxy) ? openSocksTunnel(socket, proxy, server) : openHttpTunnel(socket, proxy, server);
}

async function openHttpTunnel(socket: Socket, proxy: URL, server: URL): Promise<void> {
  const target = `${server.hostname}:${addressOf(server).port}`;
  const connecting = request({
    method: "CONNECT",
    path: target,
    headers: { host: target, connection: "keep-alive", ...proxyHeaders(proxy) },
    createConnection: () => socket,
  });
  const [{ statusCode = 0 }] = (await once(connecting.end(), "connect")) as [IncomingMessage];
  if (statusCode >= 200 && statusCode < 300) return;
  const advice =
    statusCode === 407 ? "Check the user and password in its URL." : "Check that it can and may reach the server.";
  throw new ProxyError(`refused the connection with ${statusCode} ${STATUS_CODES[statusCode] ?? ""}. ${advice}`);
}

async function openSocksTunnel(socket: Socket, proxy: URL, server: URL): Promise<void> {
  const user = userOf(proxy);
  try {
    await SocksClient.createConnection({
      command: "connect",
      proxy: { type: 5, ...addressOf(proxy), userId: user?.username, password: user?.password },
      destination: addressOf(server),
      existing_socket: socket,
    });
  } catch (error) {
    // Not kept as the cause: it carries the proxy's password.
    throw new ProxyError(`refused the connection (${messageOf(error)}).`);
  }
}
