interface Timed {
  time: string;
}

/**
 * A kubelet stamps lines in its node's time zone, always with nine decimals. In UTC, the stamps of different nodes
 * compare as text, to the nanosecond.
 */
export function utcStamp(time: string): string {
  if (time.endsWith("Z")) return time;
  const [, seconds, fraction = "", zone] = /^([^.]{19})(\.\d+)?([+-]\d\d:\d\d)$/.exec(time) ?? [];
  const instantMs = Date.parse(`${seconds}${zone}`);
  return Number.isNaN(instantMs) ? time : `${new Date(instantMs).toISOString().slice(0, 19)}${fraction}Z`;
}

export function byTime(a: Timed, b: Timed): number {
  return a.time < b.time ? -1 : a.time > b.time ? 1 : 0;
}

/** Two lists that are in order of time, as one. Of lines with the same time, those of `held` come first. */
export function mergeByTime<Line extends Timed>(held: Line[], added: Line[]): Line[] {
  const earliest = added[0]?.time;
  if (earliest === undefined) return held;
  // New lines nearly always belong at the very end, so only the overlap is sorted.
  const overlapStart = held.findLastIndex(({ time }) => time <= earliest) + 1;
  return held.slice(0, overlapStart).concat(held.slice(overlapStart).concat(added).sort(byTime));
}
