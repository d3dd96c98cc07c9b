import "./usage-cell.css";
import type { ListRow } from "../../contract/list.ts";
import { NO_USAGE, type Measure } from "../../model/metrics/sample.ts";

const [WIDTH, HEIGHT] = [32, 14];

interface UsageCellProps {
  measure: Measure;
  text: string;
  usage: ListRow["usage"];
  /** The column's, which names the source or says why there is none. */
  description: string;
}

export function UsageCell({ measure, text, usage, description }: UsageCellProps) {
  if (text === NO_USAGE.noSource) return <Absent title={description} text={text} />;
  if (text === NO_USAGE.notRunning) return <Absent title="Nothing is running" text="–" />;
  if (text === NO_USAGE.notSampled || !usage) return <Absent title="No sample yet" text="…" />;
  const { trend, sampled } = usage[measure];
  const isPartial = sampled < usage.running;
  return (
    <span className="usage-cell" title={isPartial ? `Of ${sampled} of its ${usage.running} running pods` : undefined}>
      <span>{isPartial ? `≥${text}` : text}</span>
      <Sparkline trend={trend} />
    </span>
  );
}

function Absent({ title, text }: { title: string; text: string }) {
  return (
    <span className="muted" title={title}>
      {text}
    </span>
  );
}

function Sparkline({ trend }: { trend: number[] }) {
  const line = trend
    .map((percent, index) => `${(index * WIDTH) / (trend.length - 1)},${HEIGHT - 1 - (percent * (HEIGHT - 2)) / 100}`)
    .join(" ");
  return (
    <svg className="sparkline" width={WIDTH} height={HEIGHT} aria-hidden>
      {trend.length > 1 && (
        <>
          <polygon points={`0,${HEIGHT} ${line} ${WIDTH},${HEIGHT}`} />
          <polyline points={line} />
        </>
      )}
    </svg>
  );
}
