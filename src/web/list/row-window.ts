export const ROW_HEIGHT = 32;

const STEP = 50;
const MAX_ROWS = 500;

export interface RowRange {
  first: number;
  count: number;
}

/** The rows to subscribe to: those in view with a margin on each side, moving in steps so that most scrolls ask nothing. */
export function windowAround({ first, count }: RowRange): { offset: number; limit: number } {
  return {
    offset: Math.max(0, Math.floor(first / STEP) - 1) * STEP,
    limit: Math.min(MAX_ROWS, (Math.ceil(count / STEP) + 3) * STEP),
  };
}
