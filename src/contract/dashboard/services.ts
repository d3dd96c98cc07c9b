import { z } from "zod";
import { listMeta, map, MetaSchema, number, text } from "./common.ts";
import { PodListSchema } from "./pods.ts";

const EndpointSchema = z.object({
  host: text,
  ports: z.array(z.object({ port: number, protocol: text, nodePort: number })),
});

export const ServiceSchema = MetaSchema.extend({
  internalEndpoint: EndpointSchema,
  externalEndpoints: z.array(EndpointSchema),
  selector: map,
  type: text,
  clusterIP: text,
});
export type Service = z.infer<typeof ServiceSchema>;

export const ServiceDetailSchema = ServiceSchema.extend({ podList: PodListSchema });
export type ServiceDetail = z.infer<typeof ServiceDetailSchema>;

export const ServiceListSchema = z.object({ services: z.array(ServiceSchema), ...listMeta });
export type ServiceList = z.infer<typeof ServiceListSchema>;
