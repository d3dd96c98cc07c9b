import { factsOf, type Row } from "../../cache/row.ts";
import type { ScopedRows } from "../../cache/scoped-rows.ts";
import { podProfile } from "../../model/kinds/pod.ts";
import { sumHistories, type Point } from "../../model/metrics/history.ts";
import { amountIn, type Measure } from "../../model/metrics/sample.ts";
import { isWorkload, type WorkloadResource } from "../../model/workloads/facts.ts";
import type { Inquiry } from "../inquiry.ts";
import { readMembers } from "../workloads/members.ts";
import { admit, followUsage, noUsage, withinPatience, type Usage } from "./usage.ts";

/** Adds up usage for the rows of one kind: a pod's or a node's own, or that of a workload's pods. */
export class Meter {
  readonly usage: Usage;
  /** The pods or the node behind a row. Undefined where the user may not see them. */
  readonly partsOf: (row: Row) => Row[] | undefined;
  readonly #ofNodes: boolean;

  constructor(usage: Usage, partsOf: Meter["partsOf"] = () => undefined, ofNodes = false) {
    this.usage = usage;
    this.partsOf = partsOf;
    this.#ofNodes = ofNodes;
  }

  /** Undefined unless at least one of them has a present value. */
  total(parts: Row[], measure: Measure): number | undefined {
    let total: number | undefined;
    for (const part of parts) {
      const amount = amountIn(this.usage.currentOf(part), measure);
      if (amount !== undefined) total = (total ?? 0) + amount;
    }
    return total;
  }

  /** Those that should have a sample. A Pending pod has one while its init containers run. */
  running(parts: Row[]): Row[] {
    if (this.#ofNodes) return parts;
    return parts.filter((pod) => factsOf(podProfile, pod).phase === "Running" || this.usage.currentOf(pod));
  }

  countSampled(parts: Row[], measure: Measure): number {
    return parts.filter((part) => amountIn(this.usage.currentOf(part), measure) !== undefined).length;
  }

  histories(parts: Row[]): Record<Measure, Point[]> {
    const terms = parts.map((part) => ({
      createdMs: part.createdMs,
      samples: this.usage.historyOf(part),
      isCurrent: this.usage.currentOf(part) !== undefined,
    }));
    return { cpu: sumHistories(terms, "cpu"), memory: sumHistories(terms, "memory") };
  }
}

/** For rows of a kind that `hasUsage`, read in these namespaces. Never fails. */
export function readMeter(
  inquiry: Inquiry,
  rows: ScopedRows,
  namespaces: readonly string[] | undefined,
  patienceMs: number,
): Promise<Meter> {
  const { resource } = rows.kind;
  const read = async () => {
    const track = await followUsage(inquiry, resource === "nodes" ? "nodes" : "pods", rows.scope, patienceMs);
    if (isWorkload(resource)) {
      const { coverage } = track;
      // With no source there is nothing to add up, so a list of workloads need not start a cache of pods.
      if (coverage.state !== "sampling") return new Meter(noUsage(coverage));
      const { pods, partsOf } = await readWorkloadPods(inquiry, resource, namespaces);
      return new Meter(pods ? await admit(inquiry, track, pods) : noUsage({ state: "starting" }), partsOf);
    }
    const usage = await admit(inquiry, track, rows);
    return new Meter(usage, (row) => [row], resource === "nodes");
  };
  return withinPatience(inquiry, patienceMs, read(), (usage) => new Meter(usage));
}

async function readWorkloadPods(
  inquiry: Inquiry,
  resource: WorkloadResource,
  namespaces: readonly string[] | undefined,
): Promise<{ pods?: ScopedRows; partsOf?: Meter["partsOf"] }> {
  const members = await readMembers(inquiry, resource, namespaces);
  // A sum over some of a workload's pods would pass for the whole.
  if (members.sources.some(({ status }) => status.freshness === "loading")) return {};
  const isVisible = (namespace: string) =>
    members.sources.every(({ scope }) => scope.namespaces === "all" || scope.namespaces.has(namespace));
  return {
    pods: members.pods,
    partsOf: ({ uid, namespace }) =>
      isVisible(namespace) ? members.podsOf(uid).filter((pod) => pod.namespace === namespace) : undefined,
  };
}
