import { z } from "zod";
import type { LatestDrain } from "../drain.ts";
import { TargetSchema, type Revisions } from "../operations.ts";

export const OPERATION_TOPICS = {
  revisions: TargetSchema.extend({ templates: z.boolean().optional() }),
  drain: TargetSchema.pick({ name: true, uid: true }),
};

export interface OperationTopicData {
  revisions: Revisions;
  drain: LatestDrain;
}
