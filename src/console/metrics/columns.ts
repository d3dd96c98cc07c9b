import type { RowQuery } from "../../cache/query.ts";
import type { Row } from "../../cache/row.ts";
import type { ListRow } from "../../contract/list.ts";
import type { Column } from "../../model/cell.ts";
import { amountText } from "../../model/metrics/amount-text.ts";
import { trendOf } from "../../model/metrics/history.ts";
import { MEASURE_NAMES, MEASURES, NO_USAGE, SOURCE_NAMES, type Measure } from "../../model/metrics/sample.ts";
import type { Meter } from "./meter.ts";

type Trends = Record<Measure, number[]>;

const MEANINGS: Record<Measure, string> = { cpu: "CPU in use, in millicores", memory: "Memory in the working set" };

/** A list is read again at every change of a pod, but its sparklines change only with a round. By round, then UID. */
const trendsByRound = new WeakMap<object, Map<string, Trends>>();

export function usageColumns({ usage }: Meter): Column[] {
  const { source, message } = usage.status;
  return MEASURES.map((measure) => ({
    name: MEASURE_NAMES[measure],
    type: "string",
    priority: 0,
    format: measure,
    description: `${MEANINGS[measure]}${source ? `, from ${SOURCE_NAMES[source]}` : ""}. ${message}`.trim(),
    extra: true,
  }));
}

export function usageSortKeys(meter: Meter): RowQuery["extraKeys"] {
  const keyReader = (measure: Measure) => (row: Row) => meter.total(meter.partsOf(row) ?? [], measure);
  return Object.fromEntries(MEASURES.map((measure) => [MEASURE_NAMES[measure], keyReader(measure)]));
}

export function withUsage(meter: Meter, row: Row, listed: ListRow): ListRow {
  const parts = meter.partsOf(row);
  const running = meter.running(parts ?? []);
  const totals = MEASURES.map((measure) => meter.total(running, measure));
  const cells = MEASURES.map((measure, index) =>
    totals[index] === undefined ? absence(meter, parts && running) : amountText(measure, totals[index]),
  );
  const extended = { ...listed, cells: [...listed.cells, ...cells] };
  if (!parts || totals.every((total) => total === undefined)) {
    for (const part of running) meter.usage.prefer(part);
    return extended;
  }
  const trends = trendsOf(meter, row, parts);
  const of = (measure: Measure) => ({ trend: trends[measure], sampled: meter.countSampled(running, measure) });
  return { ...extended, usage: { running: running.length, cpu: of("cpu"), memory: of("memory") } };
}

function absence({ usage }: Meter, running: Row[] | undefined): string {
  if (usage.status.state === "starting") return NO_USAGE.notSampled;
  if (usage.status.state === "unavailable" || !running) return NO_USAGE.noSource;
  if (running.length === 0) return NO_USAGE.notRunning;
  return running.some((part) => usage.covers(part)) ? NO_USAGE.notSampled : NO_USAGE.noSource;
}

/** Only for a row whose present usage this user has been given: readers share what is remembered here. */
function trendsOf(meter: Meter, { uid }: Row, parts: Row[]): Trends {
  const known = trendsByRound.get(meter.usage.round) ?? new Map<string, Trends>();
  trendsByRound.set(meter.usage.round, known);
  let trends = known.get(uid);
  if (!trends) {
    const { cpu, memory } = meter.histories(parts);
    known.set(uid, (trends = { cpu: trendOf(cpu), memory: trendOf(memory) }));
  }
  return trends;
}
