import { addAbortListener, once } from "node:events";
import { connect as connectTcp, isIP, type LookupFunction, type Socket } from "node:net";
import { checkServerIdentity, connect as connectTls, type ConnectionOptions, type SecureContext } from "node:tls";
import { addressOf } from "../kubeconfig/server-url.ts";
import { abortable } from "./abortable.ts";
import { describeCause, ProxyError } from "./failures.ts";
import { systemAuthorities } from "./system-authorities.ts";
import { forwardsRequests, openTunnel } from "./tunnel.ts";

/** Probes keep NAT gateways from forgetting a quiet watch, and find a peer that has vanished. */
const TCP_KEEP_ALIVE_MS = 30_000;

export interface Route {
  server: URL;
  proxy: URL | undefined;
  tlsServerName: string | undefined;
  skipVerification: boolean;
  authority: string | undefined;
  /** The authority and the client certificate, parsed once for all connections. */
  secureContext: SecureContext;
  /** For all of it: DNS, TCP, the proxy and TLS. */
  timeoutMs: number;
  lookup: LookupFunction | undefined;
}

/** Opens a socket that is ready for HTTP. Every connection to an API server is made here. */
export async function dial(route: Route, closed: AbortSignal): Promise<Socket> {
  closed.throwIfAborted();
  const { server, proxy } = route;
  const attempt = new AbortController();
  const { signal } = attempt;
  const timedOut = () => attempt.abort(Object.assign(new Error("Connecting timed out."), { code: "ETIMEDOUT" }));
  const timer = setTimeout(timedOut, route.timeoutMs);
  const listener = addAbortListener(closed, () => attempt.abort(closed.reason));

  const tcp = connectTcp({ ...addressOf(proxy ?? server), lookup: route.lookup, autoSelectFamily: true });
  tcp.setNoDelay(true).setKeepAlive(true, TCP_KEEP_ALIVE_MS);
  // Each layer's errors reach us through the step that awaits it, or through the layer above it.
  const ready = async (socket: Socket, event: string) => {
    await abortable(once(socket.on("error", ignore), event), signal);
    return socket;
  };
  const secure = (socket: Socket, name: string, options: ConnectionOptions) =>
    ready(startTls(socket, name, { ...options, rejectUnauthorized: !route.skipVerification }), "secureConnect");

  let atProxy = proxy !== undefined;
  try {
    let socket = await ready(tcp, "connect");
    if (proxy?.protocol === "https:") {
      // kubectl checks a proxy against the cluster's authority; a public certificate is as good.
      const ca = systemAuthorities().concat(route.authority ?? []);
      socket = await secure(socket, addressOf(proxy).host, { ca });
    }
    if (proxy && !forwardsRequests(proxy, server)) await abortable(openTunnel(socket, proxy, server), signal);
    atProxy = false;
    if (server.protocol === "http:") return socket;
    return await secure(socket, route.tlsServerName ?? addressOf(server).host, { secureContext: route.secureContext });
  } catch (error) {
    tcp.destroy();
    throw atProxy && !(error instanceof ProxyError) ? new ProxyError(describeCause(error), { cause: error }) : error;
  } finally {
    clearTimeout(timer);
    listener[Symbol.dispose]();
  }
}

function startTls(socket: Socket, name: string, options: ConnectionOptions): Socket {
  return connectTls({
    ...options,
    socket,
    // An address may be checked against the certificate, but may not be sent as the server's name.
    servername: isIP(name) ? undefined : name,
    checkServerIdentity: (_host, certificate) => checkServerIdentity(name, certificate),
    ALPNProtocols: ["http/1.1"],
  });
}

function ignore(): void {}
