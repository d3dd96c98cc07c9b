import type { METRICS_TOPICS } from "../../../contract/topics/metrics.ts";
import { reportUsage } from "../../metrics/report.ts";
import { rereading, type Readers } from "../topic-reader.ts";

export const metricsReaders: Readers<typeof METRICS_TOPICS> = { usage: rereading(reportUsage, 1000) };
