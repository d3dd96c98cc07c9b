import type { STREAM_TOPICS } from "../../../contract/topics/stream.ts";
import { listForwards } from "../../port-forward/forwards.ts";
import { rereading, type Readers } from "../topic-reader.ts";

export const streamReaders: Readers<typeof STREAM_TOPICS> = {
  portForwards: rereading(listForwards, 250),
};
