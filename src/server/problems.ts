import { STATUS_CODES } from "node:http";
import type { FastifyError, FastifyReply, FastifyRequest } from "fastify";
import { hasZodFastifySchemaValidationErrors } from "fastify-type-provider-zod";
import { StatusError, toProblem, type Problem } from "../model/errors.ts";

export function sendProblem(error: FastifyError | StatusError, request: FastifyRequest, reply: FastifyReply): void {
  const problem = problemOf(error);
  // A request that its sender gave up on ends in an abort, which is nobody's fault.
  if (problem.reason === "InternalError" && !(error instanceof StatusError) && !reply.raw.destroyed) {
    request.log.error({ err: error, route: request.routeOptions.url }, "a request failed");
  }
  if (error instanceof StatusError && error.retryAfterMs)
    reply.header("retry-after", Math.ceil(error.retryAfterMs / 1000));
  void reply
    .code(problem.code >= 400 && problem.code <= 599 ? problem.code : 502)
    .type("application/json")
    .send(problem);
}

function problemOf(error: FastifyError | StatusError): Problem {
  if (error instanceof StatusError) return toProblem(error);
  if (hasZodFastifySchemaValidationErrors(error)) {
    const faults = error.validation.map(
      ({ instancePath, message }) => `${instancePath.slice(1) || "request"}: ${message}`,
    );
    return { code: 400, reason: "BadRequest", message: faults.slice(0, 5).join("; ") };
  }
  const code = error.statusCode ?? 500;
  const message = code === 415 ? "Send the body with Content-Type: application/json." : error.message;
  return code < 500
    ? { code, reason: STATUS_CODES[code]?.replaceAll(" ", "") ?? "BadRequest", message }
    : toProblem(error);
}
