import { StatusError } from "../model/errors.ts";
import { parseJson } from "../model/json.ts";
import type { KubeObject } from "../model/object.ts";
import { readText, type KubeClient, type KubeRequest } from "./client.ts";
import { splitLines } from "./lines.ts";
import { errorFromStatus, type Status } from "./status.ts";

/** etcd refuses objects past 1.5 MiB by default; this leaves room for clusters that raise it. */
const MAX_EVENT_BYTES = 32 * 1024 * 1024;
const OBJECTS_PER_PAGE = 500;

export interface ListMeta {
  resourceVersion?: string;
  continue?: string;
}

/** How a collection is asked for, and how the answers become items: whole objects, or a Table's rows. */
export interface Format<Item> {
  listAccept?: string;
  watchAccept?: string;
  query?: KubeRequest["query"];
  /** `parseJson` when absent. */
  parse?: (text: string) => unknown;
  fromList(list: unknown): Item[];
  fromEvent(object: unknown): Item[];
}

export interface Collection<Item> {
  client: KubeClient;
  path: string;
  /** Selectors. */
  query?: KubeRequest["query"];
  format: Format<Item>;
}

export interface Page<Item> {
  items: Item[];
  version: string;
  last: boolean;
}

export type WatchEvent<Item> =
  /** A bookmark has no items. */
  | { type: "changed" | "deleted"; items: Item[]; version: string }
  /** The API server's own last word, inside a 200 answer. An expired version arrives this way. */
  | { type: "failed"; error: StatusError };

export function objectFormat<Full extends KubeObject>(): Format<Full> {
  return {
    fromList: (list) => (list as { items?: Full[] | null }).items ?? [],
    fromEvent: (object) => [object as Full],
  };
}

export const metadataFormat: Format<KubeObject> = {
  ...objectFormat(),
  listAccept: "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1",
  watchAccept: "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1",
};

/** No `resourceVersion` is sent, because with `0` the API server ignores `limit`. */
export async function* listPages<Item>(
  { client, path, query, format }: Collection<Item>,
  pageSize: number,
  signal?: AbortSignal,
): AsyncGenerator<Page<Item>> {
  const fetchPage = async (token?: string) => {
    const response = await client.request({
      path,
      query: { ...query, ...format.query, limit: pageSize, continue: token },
      accept: format.listAccept,
      signal,
    });
    const list = (format.parse ?? parseJson)(await readText(response)) as { metadata?: ListMeta };
    signal?.throwIfAborted();
    return { items: format.fromList(list), metadata: list.metadata };
  };
  let token: string | undefined;
  do {
    const { items, metadata } = await fetchPage(token);
    token = metadata?.continue || undefined;
    yield { items, version: metadata?.resourceVersion ?? "", last: !token };
  } while (token);
}

/** Every object of a collection, whole. */
export async function listAll<Full extends KubeObject>(
  { client, signal }: { client: KubeClient; signal?: AbortSignal },
  path: string,
  query?: KubeRequest["query"],
): Promise<Full[]> {
  const objects: Full[] = [];
  const pages = listPages({ client, path, query, format: objectFormat<Full>() }, OBJECTS_PER_PAGE, signal);
  for await (const page of pages) objects.push(...page.items);
  return objects;
}

/** Resolves once the API server has accepted the watch. The events end when it closes the watch in good order. */
export async function openWatch<Item>(
  { client, path, query, format }: Collection<Item>,
  options: { version: string; timeoutSeconds: number; signal: AbortSignal },
): Promise<AsyncGenerator<WatchEvent<Item>>> {
  const { version, timeoutSeconds, signal } = options;
  const response = await client.request({
    path,
    query: {
      ...query,
      ...format.query,
      watch: true,
      allowWatchBookmarks: true,
      resourceVersion: version,
      timeoutSeconds,
    },
    accept: format.watchAccept,
    longRunning: true,
    signal,
  });
  return readEvents(response.body, format, signal);
}

async function* readEvents<Item>(
  body: AsyncIterable<Uint8Array>,
  format: Format<Item>,
  signal: AbortSignal,
): AsyncGenerator<WatchEvent<Item>> {
  for await (const lines of splitLines(body, MAX_EVENT_BYTES)) {
    for (const line of lines) {
      signal.throwIfAborted();
      if (!line.complete) throw new StatusError(502, "BadGateway", "The watch was cut in the middle of an event.");
      if (line.text.trim() === "") continue;
      const { type, object } = (format.parse ?? parseJson)(line.text) as {
        type: string;
        object: { metadata?: ListMeta };
      };
      if (type === "ERROR") {
        yield { type: "failed", error: errorFromStatus(object as Status) };
        return;
      }
      // A bookmark holds a blank item, but is decoded all the same: as a Table's first event, it has the columns.
      const items = format.fromEvent(object);
      yield {
        type: type === "DELETED" ? "deleted" : "changed",
        items: type === "BOOKMARK" ? [] : items,
        version: object.metadata?.resourceVersion ?? "",
      };
    }
  }
}
