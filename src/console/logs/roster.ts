import { factsOf, type Row } from "../../cache/row.ts";
import { MAX_TAIL_LINES, type MergedLogQuery } from "../../contract/logs.ts";
import { podProfile } from "../../model/kinds/pod.ts";
import { hasFinished } from "../../model/pod.ts";
import type { Inquiry } from "../inquiry.ts";
import { findLogSource } from "./source.ts";
import { Stream } from "./stream.ts";
import { LogTail, type Backlog } from "./tail.ts";

/** Each is a connection through the API server to a kubelet. */
export const MAX_STREAMS = 50;
/** Pods can stay pending for ever, and must leave places for those that run. */
const MAX_PENDING_PODS = 10;
/** Pods that the viewer may not read, or that lack the chosen container, take no place. But the search has an end. */
const MAX_FRUITLESS_PODS = 200;
/** A deleted pod's stream ends by itself. That of one that only lost a label is cut after this long. */
const LEAVING_MS = 3000;

interface Member {
  row: Row;
  containers: string[];
  streams: Stream[];
  leftAtMs?: number;
}

const phaseOf = (row: Row) => factsOf(podProfile, row).phase;
const isOver = (row: Row) => hasFinished(factsOf(podProfile, row));
const rankOf = (row: Row) => (phaseOf(row) === "Running" ? 0 : isOver(row) ? 2 : 1);
const isBusy = ({ phase }: Stream) => phase === "followed" || phase === "queued";

/** Which containers one merged log follows, as pods come and go. Running pods go first, and of those the newest. */
export class Roster {
  readonly #query: MergedLogQuery;
  readonly #backlog: Backlog = { characters: 0 };
  /** By the pod's UID. */
  readonly #members = new Map<string, Member>();
  /** The pods that were there before the viewer. They share `tailLines`; a later one is read from its first line. */
  readonly #earlier = new Set<string>();
  #hasSeenAll = false;
  /** A finished pod soon gives its place back. Without this, a Job's thousand would all be read, one after another. */
  #earlierFinishedLeft = MAX_STREAMS;
  #lastId = 0;

  constructor(query: MergedLogQuery) {
    this.#query = query;
  }

  get streams(): Stream[] {
    return [...this.#members.values()].flatMap(({ streams }) => streams);
  }

  get containers(): string[] {
    return [...new Set([...this.#members.values()].flatMap(({ containers }) => containers))].sort();
  }

  omitted(rows: Row[]): number {
    const isQueued = ({ phase }: Stream) => phase === "queued";
    return rows.filter(({ uid }) => this.#members.get(uid)?.streams.some(isQueued) ?? true).length;
  }

  /** `rows` are the pods that match now, and `whole` says that no more are still being listed. */
  async update(inquiry: Inquiry, rows: Row[], whole: boolean): Promise<void> {
    if (!this.#hasSeenAll) for (const { uid } of rows) this.#earlier.add(uid);
    this.#hasSeenAll ||= whole;
    this.#review(rows);
    await this.#admit(inquiry, rows);

    const { streams } = this;
    const places = MAX_STREAMS - streams.filter(({ phase }) => phase === "followed").length;
    for (const stream of streams.filter(({ wantsPlace }) => wantsPlace).slice(0, places)) stream.phase = "followed";
  }

  #review(rows: Row[]): void {
    const present = new Map(rows.filter(({ uid }) => this.#members.has(uid)).map((row) => [row.uid, row]));
    for (const [uid, member] of this.#members) {
      const row = present.get(uid);
      if (row && member.leftAtMs === undefined) {
        // The cache replaces a row whenever its pod changes.
        if (row !== member.row) for (const { tail } of member.streams) tail.podChanged();
        member.row = row;
        continue;
      }
      member.leftAtMs ??= performance.now();
      for (const { tail } of member.streams) tail.podLeft();
      const isReading = member.streams.some(({ phase, info }) => phase === "followed" && !info.problem);
      if (isReading && performance.now() - member.leftAtMs < LEAVING_MS) continue;
      for (const { tail } of member.streams) tail.discard();
      this.#members.delete(uid);
    }
  }

  async #admit(inquiry: Inquiry, rows: Row[]): Promise<void> {
    const members = [...this.#members.values()];
    const fruitless = members.filter(({ streams }) => streams.every(({ phase }) => phase === "refused")).length;
    let places = MAX_STREAMS - this.streams.filter(isBusy).length;
    if (places <= 0 || fruitless >= MAX_FRUITLESS_PODS) return;

    const isHistory = (row: Row) => isOver(row) && this.#earlier.has(row.uid);
    const candidates = rows
      .filter((row) => !this.#members.has(row.uid) && (this.#earlierFinishedLeft > 0 || !isHistory(row)))
      .sort((a, b) => rankOf(a) - rankOf(b) || b.createdMs - a.createdMs);
    const chosen: Row[] = [];
    let pendingLeft = MAX_PENDING_PODS - members.filter(({ row }) => rankOf(row) === 1).length;
    for (const row of candidates) {
      if (rankOf(row) === 1 && pendingLeft-- <= 0) continue;
      if (places <= 0 || (isHistory(row) && this.#earlierFinishedLeft-- <= 0)) break;
      places -= this.#query.container ? 1 : factsOf(podProfile, row).containers.length;
      chosen.push(row);
    }

    const found = await Promise.all(chosen.map(async (row) => ({ row, containers: await containersOf(inquiry, row) })));
    inquiry.signal.throwIfAborted();
    const wanted = (containers: string[]) => containers.filter((name) => name === (this.#query.container ?? name));
    const count = found.reduce((sum, { containers }) => sum + wanted(containers).length, this.streams.length);
    const share = Math.ceil(this.#query.tailLines / Math.min(count, MAX_STREAMS));
    for (const { row, containers } of found) {
      const tailLines = this.#earlier.has(row.uid) ? share : MAX_TAIL_LINES;
      const streams = wanted(containers).map((container) => this.#streamOf(row, container, tailLines));
      this.#members.set(row.uid, { row, containers, streams });
    }
  }

  #streamOf({ namespace, name, uid }: Row, container: string, tailLines: number): Stream {
    const query = { namespace, name, container, tailLines, sinceSeconds: this.#query.sinceSeconds, follow: true };
    const tail = new LogTail(query, { uid, backlog: this.#backlog });
    return new Stream(tail, { id: ++this.#lastId, namespace, pod: name, container });
  }
}

/** A row knows only the regular containers. They will do where the pod itself cannot be read. */
async function containersOf({ client, signal }: Inquiry, row: Row): Promise<string[]> {
  const source = await findLogSource(client, row, signal).catch(() => undefined);
  const { initContainers = [], containers = factsOf(podProfile, row).containers } = source?.pod?.spec ?? {};
  return [...initContainers, ...containers].map(({ name }) => name);
}
