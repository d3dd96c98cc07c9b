import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import type { DrainConsent, DrainState, Eviction, PlannedPod } from "../../../contract/drain.ts";
import { requestJson, type KubeClient } from "../../../kube/client.ts";
import { NODES, resourcePath } from "../../../kube/paths.ts";
import { backoffMs } from "../../../model/backoff.ts";
import { isTransient, messageOf } from "../../../model/errors.ts";
import type { Node, Pod } from "../../../model/object.ts";
import type { Timing } from "../../settings.ts";
import { conflict } from "../target.ts";
import { evict, progressOf } from "./eviction.ts";
import { lacksConsent, listPodsOn, MAX_CONCURRENT_REQUESTS, planPods, type Caller } from "./plan.ts";

const MAX_RETRY_AFTER_MS = 60_000;
const ARRIVED_LATE = "It came to the node after the drain was confirmed, and was left there.";

export interface DrainOptions {
  client: KubeClient;
  node: { name: string; uid: string };
  consent: DrainConsent;
  timing: Pick<Timing, "recheckMs" | "retryMs">;
  onChange: () => void;
}

/** Empties one cordoned node. It belongs to no request, so it goes on when the page that started it is closed. */
export class Drain {
  readonly state: DrainState;
  readonly #options: DrainOptions;
  readonly #cancelled = new AbortController();
  readonly #caller: Caller;
  readonly #limit = pLimit(MAX_CONCURRENT_REQUESTS);
  readonly #ended: Promise<void>;
  /** When a pod that has been tried may be tried again, by its UID. */
  readonly #dueAtMs = new Map<string, number>();
  /** The UIDs of the pods that were there at the start. */
  #planned: Set<string> | undefined;

  constructor(options: DrainOptions) {
    const started = new Date().toISOString();
    this.state = { nodeUid: options.node.uid, phase: "draining", started, evictions: [], staying: 0, message: "" };
    this.#options = options;
    this.#caller = { client: options.client, signal: this.#cancelled.signal };
    this.#ended = this.#run();
  }

  get running(): boolean {
    return this.state.phase === "draining";
  }

  /** Once this resolves, no further eviction is sent. */
  cancel(): Promise<void> {
    this.#cancelled.abort();
    return this.#ended;
  }

  async #run(): Promise<void> {
    const { state } = this;
    try {
      await this.#repeatRounds();
      state.phase = state.evictions.every((eviction) => eviction.state === "gone") ? "drained" : "incomplete";
    } catch (error) {
      const cancelled = this.#cancelled.signal.aborted;
      state.phase = cancelled ? "cancelled" : "incomplete";
      state.message = cancelled ? "" : `The drain has stopped: ${messageOf(error)}`;
    }
    this.#options.onChange();
  }

  /** Rounds come further apart for as long as they fail, or no pod moves on. */
  async #repeatRounds(): Promise<void> {
    const { state } = this;
    const { timing, onChange } = this.#options;
    const policy = { firstMs: timing.retryMs, maxMs: 2 * timing.recheckMs };
    const states = () => state.evictions.map((eviction) => eviction.state).join();
    for (let idleRounds = 1; ; idleRounds += 1) {
      const before = states();
      let askedMs = 0;
      try {
        if (await this.#round()) return;
      } catch (error) {
        if (!isTransient(error)) throw error;
        state.message = `The node or its pods could not be read, and will be tried again: ${error.message}`;
        askedMs = Math.min(error.retryAfterMs ?? 0, MAX_RETRY_AFTER_MS);
      }
      onChange();
      if (states() !== before) idleRounds = 1;
      await sleep(Math.max(askedMs, backoffMs(idleRounds, policy)), undefined, { signal: this.#cancelled.signal });
    }
  }

  /** True when there is nothing left to wait for. */
  async #round(): Promise<boolean> {
    const { state } = this;
    const pods = await listPodsOn(this.#caller, this.#options.node.name);
    const planned = (this.#planned ??= await this.#plan(pods));
    // By UID, since a StatefulSet's new pod has the old one's name.
    const listed = new Map(pods.map((pod) => [pod.metadata.uid, pod]));
    const standing: Eviction[] = [];
    for (const eviction of state.evictions) {
      const progress = progressOf(listed.get(eviction.uid));
      if (progress) Object.assign(eviction, progress);
      else if (eviction.state !== "failed") standing.push(eviction);
    }
    await this.#requireCordoned();
    state.message = "";

    if (standing.length > 0 || state.evictions.some((eviction) => eviction.state === "terminating")) {
      this.#options.onChange();
      await this.#limit.map(standing, (eviction) => this.#evictIfDue(eviction));
      return false;
    }
    // A pod that tolerates the cordon can come back, and then the node is not empty.
    const arrivals = pods.filter(({ metadata }) => !planned.has(metadata.uid ?? ""));
    state.evictions.push(...(await planPods(this.#caller, arrivals)).filter((pod) => !pod.stays).map(latecomer));
    return true;
  }

  async #plan(listed: Pod[]): Promise<Set<string>> {
    const { consent } = this.#options;
    const pods = await planPods(this.#caller, listed);
    this.state.staying = pods.filter((pod) => pod.stays).length;
    this.state.evictions = pods
      .filter((pod) => !pod.stays)
      .map((pod) => (lacksConsent(pod, consent) ? latecomer(pod) : { ...pod, state: "waiting", message: "" }));
    return new Set(pods.map(({ uid }) => uid));
  }

  async #requireCordoned(): Promise<void> {
    const { client, signal } = this.#caller;
    const { name, uid } = this.#options.node;
    const { metadata, spec } = await requestJson<Node>(client, { path: resourcePath(NODES, { name }), signal });
    if (metadata.uid !== uid) throw conflict("The node was replaced by another of the same name.");
    if (!spec?.unschedulable) throw conflict("Someone has uncordoned the node.");
  }

  async #evictIfDue(eviction: Eviction): Promise<void> {
    const { client, timing, onChange } = this.#options;
    if (this.#cancelled.signal.aborted || performance.now() < (this.#dueAtMs.get(eviction.uid) ?? 0)) return;
    const { retryAfterMs = 0, ...progress } = await evict(client, eviction);
    const waitMs = Math.max(timing.recheckMs, Math.min(retryAfterMs, MAX_RETRY_AFTER_MS));
    this.#dueAtMs.set(eviction.uid, performance.now() + waitMs);
    Object.assign(eviction, progress);
    onChange();
  }
}

const latecomer = (pod: PlannedPod): Eviction => ({ ...pod, state: "failed", message: ARRIVED_LATE });
