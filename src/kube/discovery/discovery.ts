import { isDeepStrictEqual } from "node:util";
import { notFound, StatusError } from "../../model/errors.ts";
import type { Kind } from "../../model/kind.ts";
import { Listeners } from "../../model/listeners.ts";
import { watchForChanges } from "../change-watch.ts";
import type { KubeClient } from "../client.ts";
import { resourcePath } from "../paths.ts";
import { CRD_LOCATION } from "../table.ts";
import { fetchCatalog, type Catalog } from "./catalog.ts";

const API_SERVICE_LOCATION = { group: "apiregistration.k8s.io", version: "v1", plural: "apiservices" };
/** The longest that a new kind goes unseen by a user who may not watch CRDs. */
const MAX_AGE_MS = 30_000;
/** Asking for an unknown kind looks again, but no more often than this. */
const MISS_MAX_AGE_MS = 250;
/** The discovery documents trail a CRD's change, usually by milliseconds and under load by seconds. */
const REFRESH_DELAYS_MS = [200, 3000];

/** The kinds that a cluster serves. */
export class Discovery {
  readonly changes = new Listeners();
  readonly #client: KubeClient;
  #known: { catalog: Catalog; byResource: Map<string, Kind> } | undefined;
  #askedMs = -Infinity;
  #refreshing: Promise<Catalog> | undefined;

  constructor(client: KubeClient) {
    this.#client = client;
  }

  get knownKinds(): Kind[] {
    return this.#known?.catalog.kinds ?? [];
  }

  /** Waits only the first time: after that it answers with what it knows, and refreshes behind the answer. */
  async catalog(): Promise<Catalog> {
    if (!this.#known) return this.#refresh();
    if (performance.now() - this.#askedMs > MAX_AGE_MS) this.#refreshQuietly();
    return this.#known.catalog;
  }

  async kind(resource: string): Promise<Kind> {
    let catalog = await this.catalog();
    if (
      !this.#known?.byResource.has(resource) &&
      (this.#refreshing || performance.now() - this.#askedMs > MISS_MAX_AGE_MS)
    ) {
      catalog = await this.#refresh();
    }
    const kind = this.#known?.byResource.get(resource);
    if (kind) return kind;
    const group = resource.slice(resource.indexOf(".") + 1);
    const broken = catalog.unavailable.find(({ groupVersion }) => groupVersion.startsWith(`${group}/`));
    if (broken)
      throw new StatusError(503, "ServiceUnavailable", `${broken.groupVersion} is unavailable. ${broken.message}`);
    throw notFound(`The cluster has no resource ${JSON.stringify(resource)}.`);
  }

  /** Refreshes whenever a CRD or an API service changes, and names each CRD that does. */
  follow(onDefinitionChanged: (resource: string) => void): { stop(): void } {
    const timers = new Map<number, NodeJS.Timeout>();
    const refreshSoon = () => {
      for (const delayMs of REFRESH_DELAYS_MS.filter((candidate) => !timers.has(candidate))) {
        const refresh = () => {
          timers.delete(delayMs);
          this.#refreshQuietly();
        };
        timers.set(delayMs, setTimeout(refresh, delayMs));
      }
    };
    const watches = [CRD_LOCATION, API_SERVICE_LOCATION].map((location) =>
      watchForChanges({
        client: this.#client,
        path: resourcePath(location),
        onChange(objects) {
          refreshSoon();
          if (location === CRD_LOCATION) objects.forEach(({ metadata }) => onDefinitionChanged(metadata.name));
        },
      }),
    );
    return {
      stop() {
        watches.forEach((watch) => watch.stop());
        timers.forEach((timer) => clearTimeout(timer));
      },
    };
  }

  #refreshQuietly(): void {
    // The kinds known so far still serve, and whatever is asked of the cluster next reports the fault.
    this.#refresh().catch(() => {});
  }

  #refresh(): Promise<Catalog> {
    this.#refreshing ??= this.#fetch().finally(() => {
      this.#refreshing = undefined;
      this.#askedMs = performance.now();
    });
    return this.#refreshing;
  }

  async #fetch(): Promise<Catalog> {
    const catalog = await fetchCatalog(this.#client);
    if (this.#known && isDeepStrictEqual(catalog, this.#known.catalog)) return this.#known.catalog;
    this.#known = { catalog, byResource: new Map(catalog.kinds.map((kind) => [kind.resource, kind])) };
    this.changes.notify();
    return catalog;
  }
}
