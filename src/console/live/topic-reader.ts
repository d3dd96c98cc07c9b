import type { z } from "zod";
import type { Inquiry, UseCase } from "../inquiry.ts";

export interface TopicReader {
  /** Undefined while there is nothing to say. */
  read: UseCase<object | undefined>;
  /** Changes are gathered for at least this long between two reads. */
  pauseMs: number;
  /** Whether an answer must be sent even if it equals the last one. */
  adds?(answer: object): boolean;
  stop?(): void;
}

/** For each of these topics, what opens its reader for one subscription. */
export type Readers<Topics extends Record<string, z.ZodType>> = {
  [Name in keyof Topics]: (params: z.infer<Topics[Name]>) => TopicReader;
};

/** For a use case that keeps nothing between two reads. */
export function rereading<Params>(answer: (inquiry: Inquiry, params: Params) => Promise<object>, pauseMs: number) {
  return (params: Params): TopicReader => ({ read: (inquiry) => answer(inquiry, params), pauseMs });
}
