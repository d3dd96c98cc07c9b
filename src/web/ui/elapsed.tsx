import { useSyncExternalStore } from "react";
import { cellText, type ElapsedCell } from "../../model/cell.ts";

/** A cluster whose clock is ahead of ours by less than this shows `0s` for what just happened, not `<invalid>`. */
const TOLERATED_SKEW_MS = 5 * 60_000;

// One clock for the tab, so that all ages tick together. It runs only while one is shown.
const listeners = new Set<() => void>();
let nowMs = Date.now();
let timer: ReturnType<typeof setInterval> | undefined;

function tick(): void {
  nowMs = Date.now();
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  if (listeners.size === 0) {
    nowMs = Date.now();
    timer = setInterval(tick, 1000);
  }
  listeners.add(listener);
  return () => {
    listeners.delete(listener);
    if (listeners.size === 0) clearInterval(timer);
  };
}

/** An age that ticks. It is drawn again only when its text changes. */
export function Elapsed(cell: ElapsedCell) {
  const text = useSyncExternalStore(subscribe, () => {
    const aheadMs = cell.sinceMs - nowMs;
    return cellText(cell, aheadMs > 0 && aheadMs < TOLERATED_SKEW_MS ? cell.sinceMs : nowMs);
  });
  return <time title={new Date(cell.sinceMs).toString()}>{text}</time>;
}

/** `5m ago`, for a timestamp in an object. Anything else that it holds is shown as it is. */
export function Ago({ time }: { time: string | undefined }) {
  const sinceMs = Date.parse(time ?? "");
  return Number.isNaN(sinceMs) ? time : <Elapsed sinceMs={sinceMs} suffix=" ago" />;
}
