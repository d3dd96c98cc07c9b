import "uplot/dist/uPlot.min.css";
import { useComputedColorScheme } from "@mantine/core";
import { useEffect, useEffectEvent, useRef } from "react";
import uPlot from "uplot";
import type { Measured } from "../../contract/usage.ts";
import { amountText } from "../../model/metrics/amount-text.ts";
import type { Point } from "../../model/metrics/history.ts";
import { MEASURE_NAMES, SAMPLE_LIFE_MS, type Measure } from "../../model/metrics/sample.ts";

/** A young history fills more of the chart than it would of 15 minutes. */
const LEAST_SPAN_MS = 2 * 60_000;
/** The colours are those of the legend, in usage-panel.css. */
const BOUNDS = [
  { name: "request", colour: "--text-muted" },
  { name: "limit", colour: "--failing" },
  { name: "allocatable", colour: "--text-muted" },
] as const;
const TICK_STEPS: Record<Measure, number[]> = {
  cpu: Array.from({ length: 8 }, (_, power) => [1, 2, 5].map((digit) => digit * 10 ** power)).flat(),
  memory: Array.from({ length: 50 }, (_, power) => 2 ** power),
};

export function boundsIn(measured: Measured) {
  return BOUNDS.flatMap((bound) => {
    const value = measured[bound.name];
    return value ? [{ ...bound, value }] : [];
  });
}

export function clockText(atMs: number, withSeconds = false): string {
  return new Date(atMs).toLocaleTimeString("en-GB", { timeStyle: withSeconds ? "medium" : "short" });
}

interface UsageChartProps {
  measure: Measure;
  measured: Measured;
  /** The point under the pointer, or none once it has left. */
  onPoint: (point: Point | undefined) => void;
}

export function UsageChart({ measure, measured, onPoint }: UsageChartProps) {
  const holder = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(undefined);
  const scheme = useComputedColorScheme();
  const bounds = useEffectEvent(() => boundsIn(measured));
  const point = useEffectEvent(onPoint);

  useEffect(() => {
    const element = holder.current as HTMLDivElement;
    const size = () => ({ width: element.clientWidth, height: element.clientHeight });
    const options = optionsOf(
      measure,
      () => bounds(),
      (found) => point(found),
    );
    const made = (plot.current = new uPlot({ ...size(), ...options }, [[], []], element));
    const observer = new ResizeObserver(() => made.setSize(size()));
    observer.observe(element);
    return () => {
      observer.disconnect();
      made.destroy();
    };
  }, [measure, scheme]);

  useEffect(() => plot.current?.setData(columnsOf(measured.history)), [measured, measure, scheme]);

  const peak = amountText(measure, Math.max(...measured.history.map(({ value }) => value)));
  const label = `${MEASURE_NAMES[measure]} usage over time, at most ${peak}`;
  return <div ref={holder} className="usage-chart" role="img" aria-label={label} />;
}

/** The line breaks where nothing was sampled. */
function columnsOf(history: Point[]): uPlot.AlignedData {
  const points = history.flatMap((point, index) =>
    point.atMs - (history[index - 1]?.atMs ?? Infinity) > SAMPLE_LIFE_MS
      ? [{ atMs: point.atMs - 1, value: null }, point]
      : [point],
  );
  return [points.map(({ atMs }) => atMs), points.map(({ value }) => value)];
}

/** A canvas knows nothing of CSS variables. */
const token = (name: string) => getComputedStyle(document.documentElement).getPropertyValue(name);

function optionsOf(
  measure: Measure,
  bounds: () => ReturnType<typeof boundsIn>,
  onPoint: UsageChartProps["onPoint"],
): Omit<uPlot.Options, "width" | "height"> {
  const axis: uPlot.Axis = {
    font: `11px ${token("--font-sans")}`,
    stroke: () => token("--text-muted"),
    ticks: { show: false },
    grid: { stroke: () => token("--border"), width: 1 },
  };
  const accent = () => token("--accent");
  return {
    ms: 1,
    padding: [8, 14, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false, y: false }, points: { size: 7, fill: accent } },
    scales: {
      x: {
        range: ({ data: [times] }) => {
          const endMs = times[times.length - 1] ?? 0;
          return [Math.min(times[0] ?? 0, endMs - LEAST_SPAN_MS), endMs];
        },
      },
      y: { range: (_plot, _least, most) => [0, Math.max(2, most || 0, ...bounds().map(({ value }) => value)) * 1.1] },
    },
    axes: [
      {
        ...axis,
        size: 22,
        space: 56,
        grid: { show: false },
        incrs: [1, 2, 5, 10].map((minutes) => minutes * 60_000),
        values: (_plot, ticks) => ticks.map((atMs) => clockText(atMs)),
      },
      {
        ...axis,
        size: 56,
        space: 24,
        incrs: TICK_STEPS[measure],
        values: (_plot, ticks) => ticks.map((tick) => (tick === 0 ? "0" : amountText(measure, tick))),
      },
    ],
    series: [
      {},
      {
        stroke: accent,
        fill: () => `${accent()}1f`,
        width: 1.5,
        points: { show: ({ data }) => data[0].length === 1, size: 6, fill: accent },
      },
    ],
    hooks: {
      draw: [(plot) => bounds().forEach(({ value, colour }) => drawBound(plot, value, token(colour)))],
      setCursor: [
        ({ cursor: { idx }, data }) => {
          const [atMs, value] = [data[0][idx ?? -1], data[1]?.[idx ?? -1]];
          onPoint(atMs === undefined || typeof value !== "number" ? undefined : { atMs, value });
        },
      ],
    },
  };
}

function drawBound(plot: uPlot, value: number, colour: string): void {
  const { ctx: context, bbox: area } = plot;
  const y = Math.round(plot.valToPos(value, "y", true)) + 0.5;
  context.save();
  context.strokeStyle = colour;
  context.lineWidth = uPlot.pxRatio;
  context.setLineDash([4 * uPlot.pxRatio, 4 * uPlot.pxRatio]);
  context.beginPath();
  context.moveTo(area.left, y);
  context.lineTo(area.left + area.width, y);
  context.stroke();
  context.restore();
}
