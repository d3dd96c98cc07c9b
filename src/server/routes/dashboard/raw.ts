import { z } from "zod";
import { rawAddress, replaceObject } from "../../../console/dashboard/raw.ts";
import { deleteObject, getObject } from "../../../console/resources/object.ts";
import { ObjectNameSchema } from "../../../contract/common.ts";
import { ClusterQuerySchema } from "../../../contract/query-string.ts";
import type { App, Inquire } from "../../app.ts";
import { tags } from "./shapes.ts";

const URL = "/:kind/namespace/:namespace/name/:name";
/** The API server's own limit on a request. */
const MAX_OBJECT_BYTES = 3 * 1024 * 1024;

export function addRawRoutes(app: App, inquire: Inquire): void {
  // For a node the namespace is ignored, and so may be any word.
  const params = z.object({ kind: z.string(), namespace: ObjectNameSchema, name: ObjectNameSchema });
  const common = { tags, params, querystring: ClusterQuerySchema };
  const empty = { 200: z.undefined() };

  app.get(
    URL,
    {
      schema: {
        ...common,
        summary: "The object unchanged, a Secret's values included",
        response: { 200: z.unknown() },
      },
    },
    async (request, reply) => getObject(await inquire(request, reply), rawAddress(request.params), true),
  );

  app.put(
    URL,
    { bodyLimit: MAX_OBJECT_BYTES, schema: { ...common, body: z.unknown(), response: empty } },
    async (request, reply) => {
      await replaceObject(await inquire(request, reply), rawAddress(request.params), request.body);
      return reply.send();
    },
  );

  app.delete(URL, { schema: { ...common, response: empty } }, async (request, reply) => {
    await deleteObject(await inquire(request, reply), rawAddress(request.params), {});
    return reply.send();
  });
}
