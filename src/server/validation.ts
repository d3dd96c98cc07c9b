import type { FastifySchemaCompiler } from "fastify";
import { validatorCompiler } from "fastify-type-provider-zod";
import { z } from "zod";

/**
 * An unknown query parameter is refused: ignoring a `dryRun` or a misspelt `cluster` would delete what it was meant to
 * spare, and ignoring a filter would answer another question. Only the Dashboard's reads ignore them, as it did.
 */
export const compileValidator: FastifySchemaCompiler<z.ZodType> = (route) => {
  const { schema, httpPart, method, url } = route;
  const isLenient = (method === "GET" || method === "HEAD") && !url.includes("/api/v1/resources/");
  const isStrict = httpPart === "querystring" && schema instanceof z.ZodObject && !isLenient;
  return validatorCompiler({ ...route, schema: isStrict ? schema.strict() : schema });
};
