import type { Subscription } from "../../contract/live.ts";
import type { LogBatch } from "../../contract/logs.ts";
import { describeCluster, listKinds, listNamespaceChoices } from "../cluster/about.ts";
import type { UseCase } from "../inquiry.ts";
import { LogTail } from "../logs/tail.ts";
import { getOverview } from "../overview.ts";
import { listResources } from "../resources/list.ts";
import { getObjectDetail } from "../resources/object.ts";
import { listOwned } from "../resources/owned.ts";

export interface TopicReader {
  /** Undefined while there is nothing to say. */
  read: UseCase<object | undefined>;
  /** Changes are gathered for at least this long between two reads. */
  pauseMs: number;
  /** Whether an answer must be sent even if it equals the last one. */
  adds?(answer: object): boolean;
  stop?(): void;
}

export function readerOf(subscription: Subscription): TopicReader {
  switch (subscription.topic) {
    case "cluster":
      return { read: describeCluster, pauseMs: 500 };
    case "kinds":
      return { read: listKinds, pauseMs: 500 };
    case "namespaces":
      return { read: listNamespaceChoices, pauseMs: 500 };
    case "overview":
      return { read: (inquiry) => getOverview(inquiry, subscription.params), pauseMs: 700 };
    case "list":
      return { read: (inquiry) => listResources(inquiry, subscription.params), pauseMs: 200 };
    case "object":
      return { read: (inquiry) => getObjectDetail(inquiry, subscription.params), pauseMs: 500 };
    case "owned":
      return { read: (inquiry) => listOwned(inquiry, subscription.params), pauseMs: 500 };
    case "logs": {
      const tail = new LogTail(subscription.params);
      return {
        read: (inquiry) => tail.take(inquiry),
        pauseMs: 50,
        adds: (batch: LogBatch) => batch.lines.length > 0,
        stop: () => tail.stop(),
      };
    }
  }
}
