import { isRecord, parseJson, stringifyJson } from "../../model/json.ts";
import { plainText, type Span } from "./log-text.ts";

/** A longer line, or one with more fields, is shown as it was written. */
const MAX_LENGTH = 64 * 1024;
const MAX_FIELDS = 200;

// As zap, zerolog, logrus, slog, klog, pino, Logstash, ECS, Serilog and Google Cloud name them.
const TIME_KEYS = ["time", "ts", "timestamp", "@timestamp", "@t"];
const LEVEL_KEYS = ["level", "severity", "lvl", "levelname", "log.level", "@l"];
const MESSAGE_KEYS = ["msg", "message", "@m"];
const PINO_LEVELS: Record<number, string> = {
  10: "trace",
  20: "debug",
  30: "info",
  40: "warn",
  50: "error",
  60: "fatal",
};

const [MUTED, RED, YELLOW, BLUE] = ["black", "red", "yellow", "blue"].map((name) => ({ color: `var(--ansi-${name})` }));
const BRIGHT = { color: "var(--ansi-white)" };

function levelStyle(level: string) {
  if (/^(ERR|FATAL|CRIT|D?PANIC|EMERG|ALERT)/.test(level)) return RED;
  if (level.startsWith("WARN")) return YELLOW;
  return /^(DEBUG|TRACE)/.test(level) ? MUTED : BLUE;
}

export function looksLikeJson(line: string): boolean {
  return line.length <= MAX_LENGTH && /^\{\s*"/.test(line) && line.trimEnd().endsWith("}");
}

/** A line that is one JSON object, as `time LEVEL message key=value`, with no field left out. Undefined for any other. */
export function jsonSpans(line: string): Span[] | undefined {
  if (!looksLikeJson(line)) return undefined;
  try {
    const value = parseJson(line);
    const fields = new Map(isRecord(value) ? Object.entries(value) : []);
    return fields.size > 0 && fields.size <= MAX_FIELDS ? layOut(fields) : undefined;
  } catch {
    return undefined;
  }
}

function layOut(fields: Map<string, unknown>): Span[] {
  const takeText = (keys: string[], asText = (value: unknown) => value) => {
    for (const key of keys) {
      const text = asText(fields.get(key));
      if (typeof text === "string" && text !== "" && fields.delete(key)) return printable(text);
    }
    return undefined;
  };
  const time = takeText(TIME_KEYS);
  const level = takeText(LEVEL_KEYS, (value) =>
    typeof value === "number" ? PINO_LEVELS[value] : value,
  )?.toUpperCase();
  const message = takeText(MESSAGE_KEYS);

  const spans: Span[] = [];
  const gap = () => (spans.length > 0 ? " " : "");
  if (time) spans.push({ text: time, style: MUTED });
  if (level) spans.push({ text: gap() + level.padEnd(5), style: levelStyle(level) });
  if (message) spans.push({ text: gap() + message, style: BRIGHT });
  // A stack trace goes last, on lines of its own.
  const blocks: Span[] = [];
  for (const [key, value] of fields) {
    if (typeof value === "string" && value.trimEnd().includes("\n")) {
      blocks.push({ text: `\n${plainText(key)}=`, style: MUTED }, { text: printable(value) });
    } else {
      const isWord = typeof value === "string" && /^[^\s"]+$/.test(value);
      spans.push({ text: `${gap()}${plainText(key)}=`, style: MUTED });
      spans.push({ text: plainText(isWord ? value : stringifyJson(value)) });
    }
  }
  return spans.concat(blocks);
}

function printable(text: string): string {
  return text.includes("\n") ? text.trimEnd().split("\n").map(plainText).join("\n") : plainText(text);
}
