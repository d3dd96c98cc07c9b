export const STREAM_TOPICS = {};

export interface StreamTopicData {}
