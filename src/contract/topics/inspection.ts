export const INSPECTION_TOPICS = {};

export interface InspectionTopicData {}
