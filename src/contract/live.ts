/**
 * The messages of the live socket. A tab subscribes to topics under ids of its choosing. The server sends a topic's
 * whole state, and sends nothing more under that id until the tab acknowledges it, so a slow tab skips states.
 */
import { z } from "zod";
import type { Problem } from "../model/errors.ts";
import type { ClusterInfo, Kinds, NamespaceChoices } from "./cluster.ts";
import { ClusterNameSchema, NamespacesSchema, ObjectAddressSchema } from "./common.ts";
import { ListQuerySchema, type ListPage, type ListRow } from "./list.ts";
import { LogQuerySchema, type LogBatch } from "./logs.ts";
import type { ObjectDetail, OwnedObjects } from "./object.ts";
import type { Overview } from "./overview.ts";

const topic = <Name extends string, Params extends z.ZodType>(name: Name, params: Params) =>
  z.object({ topic: z.literal(name), params, cluster: ClusterNameSchema.optional() });

export const SubscriptionSchema = z.discriminatedUnion("topic", [
  topic("cluster", z.object({})),
  topic("kinds", z.object({})),
  topic("namespaces", z.object({})),
  topic("overview", z.object({ namespaces: NamespacesSchema.optional() })),
  topic("list", ListQuerySchema),
  topic("object", ObjectAddressSchema),
  topic("owned", ObjectAddressSchema.extend({ uid: z.string().max(128) })),
  topic("logs", LogQuerySchema),
]);
export type Subscription = z.infer<typeof SubscriptionSchema>;
export type Topic = Subscription["topic"];
export type TopicParams<Name extends Topic> = Extract<Subscription, { topic: Name }>["params"];

/** A page less what the tab already has from the last data under this id. */
export interface ListDelta extends Omit<ListPage, "columns" | "rows"> {
  /** Absent when they are unchanged. */
  columns?: ListPage["columns"];
  /** A number stands for the row that had this index in the last data. */
  rows: (ListRow | number)[];
}

export interface TopicData {
  cluster: ClusterInfo;
  kinds: Kinds;
  namespaces: NamespaceChoices;
  overview: Overview;
  list: ListDelta;
  object: ObjectDetail;
  owned: OwnedObjects;
  /** Unlike the others, each batch adds to the ones before it. */
  logs: LogBatch;
}

const IdSchema = z.int().min(0);

export const ClientMessageSchema = z.discriminatedUnion("type", [
  // Under an id in use, this replaces the subscription: how a list scrolls, sorts and filters.
  // The subscription is checked apart, so that a bad one fails under its id and leaves the socket open.
  z.object({ type: z.literal("subscribe"), id: IdSchema, subscription: z.unknown() }),
  z.object({ type: z.literal("unsubscribe"), id: IdSchema }),
  // Owed for each `data` and `error`.
  z.object({ type: z.literal("ack"), id: IdSchema }),
]);
export type ClientMessage = z.infer<typeof ClientMessageSchema>;

export type ServerMessage =
  | { type: "data"; id: number; data: TopicData[Topic] }
  // The subscription stays open: the server keeps trying, and `data` follows once it works.
  | { type: "error"; id: number; problem: Problem }
  | { type: "heartbeat" };
