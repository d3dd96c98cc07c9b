import type { FastifyBaseLogger, FastifyInstance, FastifyReply, FastifyRequest, RawServerDefault } from "fastify";
import type { RawReplyDefaultExpression, RawRequestDefaultExpression } from "fastify";
import type { ZodTypeProvider } from "fastify-type-provider-zod";
import type { Inquiry } from "../console/inquiry.ts";

declare module "fastify" {
  interface FastifyContextConfig {
    /** Served without the launch secret. Every other route needs it. */
    public?: boolean;
    /** Not a GET, but it changes nothing in a cluster, so `--read-only` lets it through. */
    changesNothing?: boolean;
    /** A GET, such as a terminal's socket, that `--read-only` must refuse all the same. */
    changesThings?: boolean;
  }
}

export type App = FastifyInstance<
  RawServerDefault,
  RawRequestDefaultExpression,
  RawReplyDefaultExpression,
  FastifyBaseLogger,
  ZodTypeProvider
>;

/** Opens the inquiry of a request, on the cluster that it names. It lasts until the response has ended. */
export type Inquire = (
  request: FastifyRequest & { query: { cluster?: string } },
  reply: FastifyReply,
) => Promise<Inquiry>;
