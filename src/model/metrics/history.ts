import { amountIn, HISTORY_MS, SAMPLE_LIFE_MS, type Measure, type Sample } from "./sample.ts";

const STEP_MS = 15_000;
/** Pods are measured at different moments. A first sample stands for this long before it, or a sum would ramp up. */
const LEAD_MS = 30_000;
const MAX_TREND_POINTS = 16;
/** Otherwise the jitter of an idle pod would be drawn as tall as a real surge. */
const LEAST_TREND_HEIGHT: Record<Measure, number> = { cpu: 10, memory: 2 ** 20 };

export interface Point {
  atMs: number;
  value: number;
}

/** A pod or a node, as one term of a sum. */
export interface Term {
  createdMs: number;
  samples: readonly Sample[];
  /** Its last sample is its present usage. Otherwise it counts only up to that sample. */
  isCurrent: boolean;
}

/** The total over time. Its last point is the sum of the present values, if there are any. */
export function sumHistories(terms: readonly Term[], measure: Measure): Point[] {
  const series = terms
    .map((term) => ({ ...term, points: pointsOf(term.samples, measure) }))
    .filter(({ points }) => points.length > 0);
  if (series.length <= 1) return series[0]?.points ?? [];

  const endMs = series.reduce((latest, { points }) => Math.max(latest, points.at(-1)?.atMs ?? 0), 0);
  const firstMs = series.reduce((earliest, { points }) => Math.min(earliest, points[0]?.atMs ?? endMs), endMs);
  const moments: number[] = [];
  const startMs = Math.ceil(Math.max(firstMs, endMs - HISTORY_MS) / STEP_MS) * STEP_MS;
  for (let atMs = startMs; atMs < endMs; atMs += STEP_MS) moments.push(atMs);
  moments.push(endMs);

  const totals: (number | undefined)[] = [];
  for (const { points, createdMs, isCurrent } of series) {
    let index = 0;
    moments.forEach((atMs, moment) => {
      while ((points[index + 1]?.atMs ?? Infinity) <= atMs) index += 1;
      const point = points[index] as Point;
      const lifeMs = index < points.length - 1 ? SAMPLE_LIFE_MS : isCurrent ? Infinity : 0;
      const hasBegun = atMs >= point.atMs || (atMs >= point.atMs - LEAD_MS && atMs >= createdMs);
      if (hasBegun && atMs - point.atMs <= lifeMs) totals[moment] = (totals[moment] ?? 0) + point.value;
    });
  }
  return moments.flatMap((atMs, moment) => (totals[moment] === undefined ? [] : [{ atMs, value: totals[moment] }]));
}

function pointsOf(samples: readonly Sample[], measure: Measure): Point[] {
  const points: Point[] = [];
  for (const sample of samples) {
    const value = amountIn(sample, measure);
    if (value !== undefined) points.push({ atMs: sample.atMs, value });
  }
  return points;
}

/** A sparkline's heights, in percent of the highest. Where points are merged, the peak is kept. */
export function trendOf(points: readonly Point[], measure: Measure): number[] {
  const count = Math.min(points.length, MAX_TREND_POINTS);
  const edge = (bucket: number) => Math.floor((bucket * points.length) / count);
  const peaks = Array.from({ length: count }, (_, bucket) =>
    Math.max(...points.slice(edge(bucket), edge(bucket + 1)).map(({ value }) => value)),
  );
  const highest = Math.max(LEAST_TREND_HEIGHT[measure], ...peaks);
  return peaks.map((peak) => Math.round((peak / highest) * 100));
}
