import type { METRICS_TOPICS } from "../../../contract/topics/metrics.ts";
import type { Readers } from "../topic-reader.ts";

export const metricsReaders: Readers<typeof METRICS_TOPICS> = {};
