import "./usage-panel.css";
import { useState } from "react";
import type { Measured, UsageQuery, UsageReport } from "../../contract/usage.ts";
import { amountText } from "../../model/metrics/amount-text.ts";
import type { Point } from "../../model/metrics/history.ts";
import { MEASURE_NAMES, MEASURES, SOURCE_NAMES, type Measure } from "../../model/metrics/sample.ts";
import { useLive } from "../api/use-live.ts";
import type { ObjectProps } from "../kinds/kind-view.ts";
import { Section, SectionNote } from "../ui/page.tsx";
import { boundsIn, clockText, UsageChart } from "./usage-chart.tsx";

export default function UsagePanel({ address }: ObjectProps) {
  const { data, problem } = useLive("usage", address as UsageQuery);
  // An object that is gone says so at the top of its page.
  if (problem?.code === 404) return null;
  return (
    <Section title="Usage" aside={data?.source && `From ${SOURCE_NAMES[data.source]}`}>
      {problem && (
        <SectionNote>
          {data ? "This may be out of date." : "Usage is unavailable."} {problem.message}
        </SectionNote>
      )}
      {data ? <Report report={data} /> : !problem && <SectionNote>Loading…</SectionNote>}
    </Section>
  );
}

function Report({ report }: { report: UsageReport }) {
  const { state, message, running, sampled } = report;
  if (state === "unavailable") return <SectionNote>Usage is unavailable. {message}</SectionNote>;
  if (state === "starting") return <SectionNote>Looking for a source of usage…</SectionNote>;
  if (running === 0 && report.memory.history.length === 0) return <SectionNote>Nothing is running.</SectionNote>;
  const isPartial = sampled > 0 && sampled < running;
  const note = [isPartial && `Only ${sampled} of ${running} running pods have a sample.`, message].filter(Boolean);
  return (
    <>
      <div className="usage-charts">
        {MEASURES.map((measure) => (
          <Figure key={measure} measure={measure} measured={report[measure]} isRunning={running > 0} />
        ))}
      </div>
      {note.length > 0 && <SectionNote>{note.join(" ")}</SectionNote>}
    </>
  );
}

function Figure({ measure, measured, isRunning }: { measure: Measure; measured: Measured; isRunning: boolean }) {
  const [pointed, setPointed] = useState<Point>();
  const value = pointed?.value ?? measured.current;
  const bounds = boundsIn(measured);
  const highest = bounds.at(-1);
  const remark = pointed
    ? `at ${clockText(pointed.atMs, true)}`
    : value !== undefined && highest && `${Math.round((value / highest.value) * 100)}% of ${highest.name}`;
  return (
    <figure className="usage-figure">
      <figcaption>
        <span className="muted">{MEASURE_NAMES[measure]}</span>{" "}
        {value === undefined ? (
          <span className="muted">{isRunning ? "No sample yet" : "Not running"}</span>
        ) : (
          <strong>{amountText(measure, value)}</strong>
        )}{" "}
        <span className="muted push-right">{remark}</span>
      </figcaption>
      {measured.history.length > 0 ? (
        <UsageChart measure={measure} measured={measured} onPoint={setPointed} />
      ) : (
        <p className="usage-chart usage-awaited">{isRunning && "The first sample takes up to a minute."}</p>
      )}
      <ul className="usage-legend">
        {bounds.map(({ name, value: amount }) => (
          <li key={name} data-bound={name}>
            {name} {amountText(measure, amount)}
          </li>
        ))}
        {measured.allocatable === undefined && measured.limit === undefined && isRunning && <li>no limit</li>}
      </ul>
    </figure>
  );
}
