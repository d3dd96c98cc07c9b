import { setTimeout as delay } from "node:timers/promises";
import { leastFresh } from "../../cache/scoped-rows.ts";
import type { LogStream, MergedLogBatch, MergedLogQuery } from "../../contract/logs.ts";
import { fromProblem } from "../../model/errors.ts";
import { Listeners } from "../../model/listeners.ts";
import { byTime } from "../../model/log-order.ts";
import type { Inquiry } from "../inquiry.ts";
import { selectPods, type SelectedPods } from "../workloads/members.ts";
import { MAX_STREAMS, Roster } from "./roster.ts";
import type { Stream } from "./stream.ts";

/** The first screen waits this long at most for the slowest kubelet, and looks this often. */
const FIRST_SCREEN = { waitMs: 1500, pollMs: 50 };

/** One viewer's log of all the pods that match a selection, as they come and go. */
export class MergedLog {
  readonly #query: MergedLogQuery;
  readonly #roster: Roster;
  readonly #placeFreed = new Listeners();
  #first = true;

  constructor(query: MergedLogQuery) {
    this.#query = query;
    this.#roster = new Roster(query);
  }

  /** The lines since the last call. */
  async take(inquiry: Inquiry): Promise<MergedLogBatch> {
    try {
      return await this.#take(inquiry);
    } catch (error) {
      this.stop();
      throw error;
    }
  }

  /** The next `take`, if there is one, goes on from here. */
  stop(): void {
    for (const { tail } of this.#roster.streams) tail.stop();
  }

  async #take(inquiry: Inquiry): Promise<MergedLogBatch> {
    const roster = this.#roster;
    const selected = await selectPods(inquiry, this.#query);
    const whole = selected.sources.every(({ status }) => status.freshness !== "loading");
    await roster.update(inquiry, selected.rows, whole);

    const { streams: all } = roster;
    const followed = all.filter(({ phase }) => phase === "followed");
    if (this.#first) await openTogether(inquiry, followed);
    const lines = (await Promise.all(followed.map((stream) => stream.take(inquiry)))).flat().sort(byTime);

    inquiry.dependOn(this.#placeFreed);
    if (followed.some(({ phase }) => phase !== "followed")) this.#placeFreed.notify();

    const refusal = all[0]?.info.problem;
    if (refusal && all.every(({ phase }) => phase === "refused")) throw fromProblem(refusal);
    const streams = all.filter((stream) => stream.info.problem || followed.includes(stream)).map(({ info }) => info);
    const first = this.#first;
    this.#first = false;
    return {
      first,
      lines,
      streams,
      ...progressOf(streams, selected.rows.length),
      containers: roster.containers,
      pods: selected.rows.length,
      omittedPods: roster.omitted(selected.rows),
      maxStreams: MAX_STREAMS,
      incomplete: whyIncomplete(selected),
    };
  }
}

/** So that the first screen is already merged, and does not shuffle as each pod's past arrives. */
async function openTogether(inquiry: Inquiry, streams: Stream[]): Promise<void> {
  await Promise.all(streams.map((stream) => stream.open(inquiry)));
  const deadlineMs = performance.now() + FIRST_SCREEN.waitMs;
  // One more turn after the last has answered, since lines follow their headers.
  for (
    let done = streams.length === 0;
    !done;
    await delay(FIRST_SCREEN.pollMs, undefined, { signal: inquiry.signal })
  ) {
    done = streams.every(({ hasAnswered }) => hasAnswered) || performance.now() > deadlineMs;
  }
}

function progressOf(streams: LogStream[], pods: number): Pick<MergedLogBatch, "state" | "note"> {
  if (streams.some(({ state }) => state === "streaming")) return { state: "streaming", note: "" };
  const waiting = streams.find(({ state, note }) => state === "waiting" && note);
  if (waiting) return { state: "waiting", note: `${waiting.pod}: ${waiting.note}` };
  return { state: "waiting", note: `${pods === 0 ? "There are no pods. " : ""}New pods join by themselves.` };
}

function whyIncomplete({ sources, pods: { scope } }: SelectedPods): string | undefined {
  const status = leastFresh(sources.map((source) => source.status));
  if (status?.freshness === "stale") return status.problem.message;
  if (status?.freshness === "loading") return "The pods are still being listed.";
  if (scope.deniedNamespaces.length > 0) return `You may not list pods in ${scope.deniedNamespaces.join(", ")}.`;
  return undefined;
}
