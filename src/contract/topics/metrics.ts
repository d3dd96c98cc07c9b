import { UsageQuerySchema, type UsageReport } from "../usage.ts";

export const METRICS_TOPICS = { usage: UsageQuerySchema };

export interface MetricsTopicData {
  usage: UsageReport;
}
