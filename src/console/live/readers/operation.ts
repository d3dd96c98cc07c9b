import type { OPERATION_TOPICS } from "../../../contract/topics/operation.ts";
import type { Readers } from "../topic-reader.ts";

export const operationReaders: Readers<typeof OPERATION_TOPICS> = {};
