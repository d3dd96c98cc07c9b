export const METRICS_TOPICS = {};

export interface MetricsTopicData {}
