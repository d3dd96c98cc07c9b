import type { FastifyReply, FastifyRequest } from "fastify";
import type { LaunchSecret } from "../access/launch-secret.ts";
import { READ_ONLY_REFUSAL } from "../console/cluster/about.ts";
import { SECRET_PROTOCOL_PREFIX } from "../contract/socket.ts";
import { isLoopback } from "../http/loopback.ts";
import { StatusError } from "../model/errors.ts";
import type { App } from "./app.ts";

const MAX_REQUESTS_IN_FLIGHT = 1000;
const HOST = /^(\[[\da-f:.]+\]|[\w.-]+)(?::\d{1,5})?$/i;

export const SECURITY_HEADERS = {
  "content-security-policy": [
    "default-src 'none'",
    "script-src 'self'",
    // The UI library and the terminal inject <style> elements, and the terminal cannot be given a nonce.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self'",
    "font-src 'self'",
    "connect-src 'self'",
    "base-uri 'self'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join("; "),
  "x-content-type-options": "nosniff",
  "x-frame-options": "DENY",
  "referrer-policy": "no-referrer",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "cache-control": "no-store",
};

/** What every request passes before any route sees it. A new route is guarded unless it says otherwise. */
export function addGuards(app: App, { secret, readOnly }: { secret: LaunchSecret; readOnly: boolean }): void {
  let inFlight = 0;
  const countInFlight = (reply: FastifyReply) => {
    if (inFlight >= MAX_REQUESTS_IN_FLIGHT) {
      throw new StatusError(429, "TooManyRequests", `More than ${MAX_REQUESTS_IN_FLIGHT} requests are open at once.`);
    }
    inFlight += 1;
    (reply.request.ws ? reply.request.raw.socket : reply.raw).once("close", () => (inFlight -= 1));
  };

  app.addHook("onRequest", async (request, reply) => {
    reply.headers(SECURITY_HEADERS);
    checkHostAndOrigin(request);
    const { config } = request.routeOptions;
    if (config.public || request.is404) return;
    if (!secret.matches(presentedSecret(request))) {
      reply.header("www-authenticate", "Bearer");
      const message = "Open the link that `quarterdeck` printed when it started, or send its secret as a bearer token.";
      throw new StatusError(401, "LaunchSecretRequired", message);
    }
    const isRead = request.method === "GET" || request.method === "HEAD" || config.changesNothing;
    if (readOnly && (!isRead || config.changesThings)) throw new StatusError(403, "ReadOnly", READ_ONLY_REFUSAL);
    countInFlight(reply);
  });
}

/** Any port will do in Host, so that an SSH tunnel works: DNS rebinding needs a name of the attacker's own. */
function checkHostAndOrigin({ headers: { host = "", origin, upgrade } }: FastifyRequest): void {
  if (!isLoopback(HOST.exec(host)?.[1] ?? "")) {
    throw new StatusError(403, "HostNotAllowed", "This console answers only to localhost and loopback addresses.");
  }
  const isSocket = upgrade?.toLowerCase() === "websocket";
  if ((isSocket || origin !== undefined) && origin !== `http://${host}`) {
    throw new StatusError(403, "OriginNotAllowed", `The Origin header must be http://${host}.`);
  }
}

function presentedSecret({ headers }: FastifyRequest): string | undefined {
  const protocol = headers["sec-websocket-protocol"]
    ?.split(",")
    .map((offered) => offered.trim())
    .find((offered) => offered.startsWith(SECRET_PROTOCOL_PREFIX));
  if (protocol) return Buffer.from(protocol.slice(SECRET_PROTOCOL_PREFIX.length), "base64url").toString();
  return /^Bearer +(.+)$/i.exec(headers.authorization ?? "")?.[1];
}
