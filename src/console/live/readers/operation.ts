import type { OPERATION_TOPICS } from "../../../contract/topics/operation.ts";
import { latestDrain } from "../../operations/drain/drains.ts";
import { listRevisions } from "../../operations/revisions.ts";
import { rereading, type Readers } from "../topic-reader.ts";

export const operationReaders: Readers<typeof OPERATION_TOPICS> = {
  revisions: rereading(listRevisions, 500),
  drain: rereading(latestDrain, 250),
};
