import type { INSPECTION_TOPICS } from "../../../contract/topics/inspection.ts";
import type { Readers } from "../topic-reader.ts";

export const inspectionReaders: Readers<typeof INSPECTION_TOPICS> = {};
