import type { LogBatch } from "../../../contract/logs.ts";
import type { BROWSING_TOPICS } from "../../../contract/topics/browsing.ts";
import { describeCluster, listKinds, listNamespaceChoices } from "../../cluster/about.ts";
import { MergedLog } from "../../logs/merged.ts";
import { LogTail } from "../../logs/tail.ts";
import { getOverview } from "../../overview.ts";
import { listResources } from "../../resources/list.ts";
import { getObjectDetail } from "../../resources/object.ts";
import { listOwned } from "../../resources/owned.ts";
import { rereading, type Readers, type TopicReader } from "../topic-reader.ts";

export const browsingReaders: Readers<typeof BROWSING_TOPICS> = {
  cluster: rereading(describeCluster, 500),
  kinds: rereading(listKinds, 500),
  namespaces: rereading(listNamespaceChoices, 500),
  overview: rereading(getOverview, 700),
  list: rereading(listResources, 200),
  object: rereading(getObjectDetail, 500),
  owned: rereading(listOwned, 500),
  logs: (query) => logReader(new LogTail(query), 50),
  mergedLogs: (query) => logReader(new MergedLog(query), 100),
};

function logReader(log: LogTail | MergedLog, pauseMs: number): TopicReader {
  return {
    read: (inquiry) => log.take(inquiry),
    pauseMs,
    adds: (batch: LogBatch) => batch.lines.length > 0,
    stop: () => log.stop(),
  };
}
