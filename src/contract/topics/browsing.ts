import { z } from "zod";
import type { ClusterInfo, Kinds, NamespaceChoices } from "../cluster.ts";
import { NamespacesSchema, ObjectAddressSchema } from "../common.ts";
import { ListQuerySchema, type ListPage, type ListRow } from "../list.ts";
import { LogQuerySchema, MergedLogQuerySchema, type LogBatch, type MergedLogBatch } from "../logs.ts";
import type { ObjectDetail, OwnedObjects } from "../object.ts";
import type { Overview } from "../overview.ts";

export const BROWSING_TOPICS = {
  cluster: z.object({}),
  kinds: z.object({}),
  namespaces: z.object({}),
  overview: z.object({ namespaces: NamespacesSchema.optional() }),
  list: ListQuerySchema,
  object: ObjectAddressSchema,
  owned: ObjectAddressSchema.extend({ uid: z.string().max(128) }),
  logs: LogQuerySchema,
  mergedLogs: MergedLogQuerySchema,
};

/** A page less what the tab already has from the last data under this id. */
export interface ListDelta extends Omit<ListPage, "columns" | "rows"> {
  /** Absent when they are unchanged. */
  columns?: ListPage["columns"];
  /** A number stands for the row that had this index in the last data. */
  rows: (ListRow | number)[];
}

export interface BrowsingTopicData {
  cluster: ClusterInfo;
  kinds: Kinds;
  namespaces: NamespaceChoices;
  overview: Overview;
  list: ListDelta;
  object: ObjectDetail;
  owned: OwnedObjects;
  /** In these two, each batch adds to the ones before it. */
  logs: LogBatch;
  mergedLogs: MergedLogBatch;
}
