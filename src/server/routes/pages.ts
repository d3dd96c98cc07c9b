import { readFile } from "node:fs/promises";
import { join } from "node:path";
import fastifyStatic from "@fastify/static";
import { z } from "zod";
import type { LaunchSecret } from "../../access/launch-secret.ts";
import { peerUid } from "../../http/peer-user.ts";
import { notFound } from "../../model/errors.ts";
import type { App } from "../app.ts";

export interface PageOptions {
  /** The folder of the built pages. */
  webRoot: string;
  /** Empty, or with a leading slash and no trailing one. */
  basePath: string;
  secret: LaunchSecret;
}

/** A probe or a scraper must not take the page for success. */
const NEVER_A_PAGE = /^(api|healthz|readyz|metrics)(\/|$)/;
const STATIC_FILE = /^(assets\/.+|[\w-]+\.(svg|png|ico|md))$/;

export function linkWithSecret(base: string, secret: string): string {
  return `${base}/#token=${encodeURIComponent(secret)}`;
}

/** The pages hold no cluster data, so they need no secret: without one, they say where to find it. */
export async function addPageRoutes(app: App, { webRoot, basePath, secret }: PageOptions): Promise<void> {
  await app.register(fastifyStatic, { root: webRoot, serve: false });
  const config = { public: true };

  app.get(
    "/launch/:ticket",
    { config, schema: { hide: true, params: z.object({ ticket: z.string() }) } },
    async (request, reply) => {
      // Root can read our memory anyway, and under WSL it is root that relays a Windows browser.
      const isOurs = [undefined, 0, process.getuid?.()].includes(await peerUid(request.socket));
      const redeemed = isOurs && secret.redeemTicket(request.params.ticket);
      return reply.redirect(redeemed ? linkWithSecret(basePath, redeemed) : `${basePath}/`);
    },
  );

  const params = z.object({ "*": z.string().default("") });
  for (const url of ["/", "/*"]) {
    app.get(url, { config, schema: { hide: true, params } }, async (request, reply) => {
      const path = request.params["*"];
      if (NEVER_A_PAGE.test(path)) throw notFound("There is no such route. /api/v1/openapi.json lists them.");
      // A built asset's name changes with its content.
      if (STATIC_FILE.test(path))
        return reply.sendFile(path, path.startsWith("assets/") ? { maxAge: "1y", immutable: true } : {});
      const page = await readFile(join(webRoot, "index.html"), "utf8");
      return reply.type("text/html; charset=utf-8").send(page.replace('<base href="/"', `<base href="${basePath}/"`));
    });
  }
}
