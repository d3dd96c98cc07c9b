import { factsOf, type Row } from "../../cache/row.ts";
import type { Measured, UsageQuery, UsageReport } from "../../contract/usage.ts";
import { notFound } from "../../model/errors.ts";
import { nodeProfile } from "../../model/kinds/node.ts";
import { podProfile } from "../../model/kinds/pod.ts";
import type { Measure } from "../../model/metrics/sample.ts";
import { hasFinished } from "../../model/pod.ts";
import type { Inquiry } from "../inquiry.ts";
import { locate } from "../resources/object.ts";
import { readMeter } from "./meter.ts";
import { MOMENT_MS } from "./usage.ts";

/** The usage of one pod, workload or node over time, with what it is measured against. */
export async function reportUsage(inquiry: Inquiry, query: UsageQuery): Promise<UsageReport> {
  const { namespace, name } = await locate(inquiry, query);
  const namespaces = namespace ? [namespace] : [];
  const first = await inquiry.rows(query.resource, namespaces);
  const rows = first.get(namespace ?? "", name) ? first : await inquiry.rows(query.resource, namespaces, "whole");
  const row = rows.get(namespace ?? "", name);
  if (!row) throw notFound(`${query.resource} ${JSON.stringify(name)} not found`);

  const meter = await readMeter(inquiry, rows, namespaces, MOMENT_MS);
  const [tally, histories, parts] = [meter.tally(row), meter.histories(row), meter.partsOf(row)];
  const running = parts.filter((part) => meter.isRunning(part));
  const measured = (measure: Measure): Measured => ({
    current: tally?.[measure].total,
    history: histories[measure],
    ...(query.resource === "nodes"
      ? { allocatable: factsOf(nodeProfile, row).allocatable[measure] }
      : boundsOf(
          running.length > 0 ? running : parts.filter((pod) => !hasFinished(factsOf(podProfile, pod))),
          measure,
        )),
  });
  const { status } = meter.usage;
  const isLeftOut = status.state === "sampling" && (!tally || (tally.running > 0 && !tally.isCovered));
  return {
    ...status,
    ...(isLeftOut && {
      state: "unavailable",
      message: status.message || "Its node has not been read. It may not be ready.",
    }),
    cpu: measured("cpu"),
    memory: measured("memory"),
    running: tally?.running ?? running.length,
    sampled: tally?.cpu.sampled ?? 0,
  };
}

/** One container without a limit leaves its pod, and so its workload, without one. */
function boundsOf(pods: Row[], measure: Measure): Pick<Measured, "request" | "limit"> {
  const resources = pods.map((pod) => factsOf(podProfile, pod).resources);
  const sum = (side: "requests" | "limits") =>
    resources.reduce((total, ofPod) => total + (ofPod[side][measure] ?? 0), 0) || undefined;
  return {
    request: sum("requests"),
    limit: resources.every(({ capped }) => capped.includes(measure)) ? sum("limits") : undefined,
  };
}
