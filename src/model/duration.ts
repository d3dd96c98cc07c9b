const MINUTE = 60;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const YEAR = 365 * DAY;
const UNIT_SECONDS = { y: YEAR, d: DAY, h: HOUR, m: MINUTE, s: 1 } as const;
type Unit = keyof typeof UNIT_SECONDS;

/** Below each bound, kubectl prints these units. */
const PRECISION: [belowSeconds: number, major: Unit, minor?: Unit][] = [
  [2 * MINUTE, "s"],
  [10 * MINUTE, "m", "s"],
  [3 * HOUR, "m"],
  [8 * HOUR, "h", "m"],
  [2 * DAY, "h"],
  [8 * DAY, "d", "h"],
  [2 * YEAR, "d"],
  [8 * YEAR, "y", "d"],
];

/** A duration as kubectl prints an age: `45s`, `3m20s`, `2d4h`. */
export function formatDuration(durationMs: number): string {
  const seconds = Math.trunc(durationMs / 1000);
  if (seconds < -1) return "<invalid>";
  if (seconds <= 0) return "0s";
  const [, major, minor] = PRECISION.find(([below]) => seconds < below) ?? [Infinity, "y"];
  const whole = `${Math.floor(seconds / UNIT_SECONDS[major])}${major}`;
  const rest = minor ? Math.floor((seconds % UNIT_SECONDS[major]) / UNIT_SECONDS[minor]) : 0;
  return rest > 0 ? `${whole}${rest}${minor}` : whole;
}

const DURATION = /^(?=\d)(?:(\d+)y)?(?:(\d+)d)?(?:(\d+)h)?(?:(\d+)m)?(?:(\d+)s)?$/;

/** The milliseconds in a printed age, or undefined for any other text. */
export function parseDuration(text: string): number | undefined {
  const parts = DURATION.exec(text);
  if (!parts) return undefined;
  return Object.values(UNIT_SECONDS).reduce((sum, unit, index) => sum + Number(parts[index + 1] ?? 0) * unit, 0) * 1000;
}
