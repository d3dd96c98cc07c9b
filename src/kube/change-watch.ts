import type { KubeObject } from "../model/object.ts";
import type { KubeClient, KubeRequest } from "./client.ts";
import { metadataFormat } from "./list-watch.ts";
import { Watcher, type WatchTiming } from "./watcher.ts";

export interface ChangeWatchOptions {
  client: KubeClient;
  path: string;
  query?: KubeRequest["query"];
  timing?: WatchTiming;
  /** Called with the objects that an event names, and with none after a list, which can hide any change. */
  onChange(objects: KubeObject[]): void;
}

/** A prompt to read again, for a reader that also polls. So it just ends for a user who may not list. */
export function watchForChanges(options: ChangeWatchOptions): { stop(): void } {
  const { client, path, query, timing } = options;
  let listing = true;
  const report = (objects: KubeObject[]) => {
    if (!listing && objects.length > 0) options.onChange(objects);
  };
  const watcher = new Watcher({
    collection: { client, path, query, format: metadataFormat },
    watchable: true,
    timing,
    sink: {
      listStarted: () => (listing = true),
      listEnded() {
        listing = false;
        options.onChange([]);
      },
      put: report,
      remove: report,
      statusChanged(status) {
        const refused = status.freshness === "stale" && [403, 405, 406].includes(status.problem.code);
        if (refused || status.freshness === "polling") watcher.stop();
      },
    },
  });
  return watcher;
}
