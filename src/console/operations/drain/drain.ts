import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import type { DrainConsent, DrainState, Eviction, PlannedPod } from "../../../contract/drain.ts";
import type { KubeClient } from "../../../kube/client.ts";
import { messageOf } from "../../../model/errors.ts";
import type { Timing } from "../../settings.ts";
import { advanceEviction } from "./eviction.ts";
import { lacksConsent, MAX_CONCURRENT_REQUESTS, planDrain, type Caller } from "./plan.ts";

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

  constructor(options: DrainOptions) {
    const started = new Date().toISOString();
    this.state = { nodeUid: options.node.uid, phase: "draining", started, evictions: [], staying: 0, message: "" };
    this.#options = options;
    this.#caller = { client: options.client, signal: this.#cancelled.signal };
    // Each pod waits on it.
    setMaxListeners(0, this.#cancelled.signal);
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
    const { node, consent, onChange } = this.#options;
    try {
      const pods = await planDrain(this.#caller, node.name);
      state.staying = pods.filter((pod) => pod.stays).length;
      state.evictions = pods
        .filter((pod) => !pod.stays)
        .map((pod) => (lacksConsent(pod, consent) ? latecomer(pod) : { ...pod, state: "waiting", message: "" }));
      onChange();
      await Promise.allSettled(state.evictions.map((eviction) => this.#evict(eviction)));
      this.#cancelled.signal.throwIfAborted();

      // A pod that tolerates the cordon can come back, and then the node is not empty.
      const known = new Set(pods.map(({ uid }) => uid));
      const left = await planDrain(this.#caller, node.name);
      state.evictions.push(...left.filter((pod) => !pod.stays && !known.has(pod.uid)).map(latecomer));
      state.phase = state.evictions.every((eviction) => eviction.state === "gone") ? "drained" : "incomplete";
    } catch (error) {
      const cancelled = this.#cancelled.signal.aborted;
      state.phase = cancelled ? "cancelled" : "incomplete";
      state.message = cancelled ? "" : `The node's pods could not be listed: ${messageOf(error)}`;
    }
    onChange();
  }

  /** Requests take turns, but waits do not, so a blocked pod holds up no other. */
  async #evict(eviction: Eviction): Promise<void> {
    const { timing, onChange } = this.#options;
    const isOpen = () => eviction.state !== "gone" && eviction.state !== "failed";
    while (isOpen()) {
      const { retryAfterMs = 0, ...progress } = await this.#limit(() => advanceEviction(this.#caller, eviction));
      Object.assign(eviction, progress);
      onChange();
      const pauseMs = progress.state === "blocked" ? timing.recheckMs : timing.retryMs;
      const waitMs = Math.max(pauseMs, Math.min(retryAfterMs, MAX_RETRY_AFTER_MS));
      if (isOpen()) await sleep(waitMs, undefined, { signal: this.#cancelled.signal });
    }
  }
}

const latecomer = (pod: PlannedPod): Eviction => ({ ...pod, state: "failed", message: ARRIVED_LATE });
