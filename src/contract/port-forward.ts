import { z } from "zod";
import { NamespaceNameSchema, ObjectNameSchema } from "./common.ts";

const PortSchema = z.int().min(1).max(65_535);

export const ForwardRequestSchema = z.object({
  resource: z.enum(["pods", "services"]),
  namespace: NamespaceNameSchema,
  name: ObjectNameSchema,
  port: PortSchema.describe("A port of the pod, or one that the Service lists"),
  localPort: PortSchema.optional().describe("Any free one when absent"),
});
export type ForwardRequest = z.infer<typeof ForwardRequestSchema>;

export const PortForwardSchema = ForwardRequestSchema.extend({
  id: z.string(),
  localPort: PortSchema,
  url: z.string().describe("For a browser, if the port speaks HTTP"),
  state: z
    .enum(["active", "waiting", "ended"])
    .describe("waiting: no pod can take connections just now. ended: the right was revoked, and the port is closed"),
  reason: z.string().describe("Why it is not active"),
  backend: z.object({ pod: z.string(), port: PortSchema }).optional().describe("Where new connections go"),
  connections: z.int().describe("Open now"),
  lastError: z.object({ message: z.string(), time: z.string() }).optional().describe("Of a single connection"),
  startTime: z.string(),
});
export type PortForward = z.infer<typeof PortForwardSchema>;

export const PortForwardsSchema = z.object({ forwards: z.array(PortForwardSchema) });
export type PortForwards = z.infer<typeof PortForwardsSchema>;
