import type { TopicParams } from "../../contract/live.ts";
import { useLiveFold, type Live } from "../api/use-live.ts";
import { useSearch, useSwitch } from "../navigation/use-search.ts";
import { appendBatch, LOG_LIMITS, matcherOf, type LogBuffer } from "./log-buffer.ts";
import { searchPattern } from "./log-text.ts";

const LATEST_LINES = 5000;
const MAX_SINCE_SECONDS = 365 * 24 * 3600;
const UNIT_SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 24 * 3600 };

/** Reads `90s`, `5m`, `6h` or `7d`. */
export function parseSince(text = ""): number | undefined {
  const [, count, unit = ""] = /^([1-9]\d*)([smhd])$/.exec(text) ?? [];
  return count === undefined ? undefined : Math.min(Number(count) * (UNIT_SECONDS[unit] ?? 1), MAX_SINCE_SECONDS);
}

/** How far back the address asks a log to start. */
export function useLogStart(): { tailLines: number; sinceSeconds: number | undefined } {
  const sinceSeconds = parseSince(useSearch().since);
  return { tailLines: sinceSeconds ? LOG_LIMITS.lines : LATEST_LINES, sinceSeconds };
}

export function useLog<Name extends "logs" | "mergedLogs">(
  topic: Name,
  query: TopicParams<Name>,
  identity: unknown = query,
): Live<LogBuffer> {
  const { search = "" } = useSearch();
  const [readableJson] = useSwitch("readableJson", true);
  const matches = matcherOf(searchPattern(search), readableJson);
  return useLiveFold<Name, LogBuffer>(
    topic,
    query,
    (last, batch) => appendBatch(last, batch, LOG_LIMITS, matches),
    identity,
  );
}
