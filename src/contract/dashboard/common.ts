/** The models of the retired Kubernetes Dashboard's backend. Their names and shapes, odd ones included, are fixed. */
import { z } from "zod";

export const text = z.string();
export const number = z.number();
export const map = z.record(text, text);
export const images = { containerImages: z.array(text) };
export const listMeta = { listMeta: z.object({ totalItems: number }) };

export const MetaSchema = z.object({
  objectMeta: z.object({ name: text, namespace: text, labels: map, creationTimestamp: text }),
  typeMeta: z.object({ kind: text }),
});
export type Meta = z.infer<typeof MetaSchema>;

export const EventSchema = MetaSchema.extend({
  message: text,
  sourceComponent: text,
  sourceHost: text,
  object: text,
  count: number,
  firstSeen: text,
  lastSeen: text,
  reason: text,
  type: text,
});
export type Event = z.infer<typeof EventSchema>;

export const EventListSchema = z.object({ namespace: text, events: z.array(EventSchema), ...listMeta });
export type EventList = z.infer<typeof EventListSchema>;

/** Left as text: a value that is not a positive integer is no error, but asks for everything. */
export const PaginationSchema = z.object({
  itemsPerPage: z.unknown().optional(),
  page: z.unknown().optional().describe("From 1"),
});
export type Pagination = z.infer<typeof PaginationSchema>;
