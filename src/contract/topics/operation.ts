export const OPERATION_TOPICS = {};

export interface OperationTopicData {}
