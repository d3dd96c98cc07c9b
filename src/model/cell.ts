import { formatDuration } from "./duration.ts";

/** A cell whose text changes with the clock, such as an age or `3 (5m ago)`. */
export interface ElapsedCell {
  sinceMs: number;
  prefix?: string;
  suffix?: string;
}

export type Cell = string | ElapsedCell;

export interface Column {
  name: string;
  type: string;
  /** 0 is shown by default; anything higher belongs to `kubectl get -o wide`. */
  priority: number;
  format: string;
  description: string;
  /** Ours, and not one of kubectl's. These come last. */
  extra?: boolean;
}

/** The cell as kubectl would print it at that moment. */
export function cellText(cell: Cell, nowMs: number): string {
  if (typeof cell === "string") return cell;
  // A clock a little behind the cluster's would otherwise print a new object's age as invalid.
  return `${cell.prefix ?? ""}${formatDuration(Math.max(0, nowMs - cell.sinceMs))}${cell.suffix ?? ""}`;
}
