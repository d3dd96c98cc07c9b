import type { STREAM_TOPICS } from "../../../contract/topics/stream.ts";
import type { Readers } from "../topic-reader.ts";

export const streamReaders: Readers<typeof STREAM_TOPICS> = {};
