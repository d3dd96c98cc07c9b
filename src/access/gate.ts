import { LRUCache } from "lru-cache";
import type { KubeClient } from "../kube/client.ts";
import { forbidden, type StatusError } from "../model/errors.ts";
import type { Kind } from "../model/kind.ts";
import type { Scope } from "../model/scope.ts";
import { Reviews, type Attributes, type ReviewTiming } from "./reviews.ts";

export interface Action {
  verb: string;
  kind: Kind;
  subresource?: string;
  namespace?: string;
  name?: string;
}

const MAX_CANDIDATE_NAMESPACES = 5000;
const MAX_TYPED_NAMESPACES = 200;
/** A refusal is checked afresh, so that a right granted a moment ago works; but not for a long list of namespaces. */
const REFUSAL = { maxAgeMs: 1000, maxNamespaces: 20 };

/** Decides, for one user of one cluster, what they may see. */
export class Gate {
  readonly #reviews: Reviews;
  readonly #configuredNamespaces: () => string[];
  readonly #typedNamespaces = new LRUCache<string, true>({ max: MAX_TYPED_NAMESPACES });

  constructor(userClient: KubeClient, configuredNamespaces: () => string[], timing: ReviewTiming) {
    this.#reviews = new Reviews(userClient, timing);
    this.#configuredNamespaces = configuredNamespaces;
  }

  /** Kubernetes does not tell users their namespaces. These are the configured ones, and typed ones that worked. */
  knownNamespaces(): string[] {
    return [...new Set([...this.#configuredNamespaces(), ...this.#typedNamespaces.keys()])];
  }

  /**
   * What the user may list of a kind, within the `requested` namespaces or, with none, anywhere. Throws a 403 when
   * that is nothing. `listedNamespaces` is only called for a user who may not list the kind across the cluster.
   */
  async scope(kind: Kind, requested: readonly string[], listedNamespaces: () => Promise<string[]>): Promise<Scope> {
    const asked = kind.namespaced ? [...new Set(requested)] : [];
    const named = new Set([...asked, ...this.knownNamespaces()]);
    const mayList = (namespace?: string, maxAgeMs?: number) => {
      const searching = namespace !== undefined && !named.has(namespace);
      return this.#reviews.allows(attributesOf({ verb: "list", kind, namespace }), { maxAgeMs, searching });
    };
    const everywhere: Scope = {
      resource: kind.resource,
      clusterWide: true,
      namespaces: asked.length > 0 ? new Set(asked) : "all",
      deniedNamespaces: [],
    };
    if (await mayList()) return everywhere;

    const candidates = asked.length > 0 || !kind.namespaced ? asked : await this.#candidates(listedNamespaces);
    const review = async (maxAgeMs?: number) => {
      const answers = await Promise.all(candidates.map((namespace) => mayList(namespace, maxAgeMs)));
      return new Set(candidates.filter((_, index) => answers[index]));
    };
    let allowed = await review();
    if (allowed.size === 0) {
      if (await mayList(undefined, REFUSAL.maxAgeMs)) return everywhere;
      if (candidates.length <= REFUSAL.maxNamespaces) allowed = await review(REFUSAL.maxAgeMs);
      if (allowed.size === 0) throw listRefusal(kind, candidates, asked.length > 0);
    }
    for (const namespace of asked) if (allowed.has(namespace)) this.#typedNamespaces.set(namespace, true);
    const deniedNamespaces = asked.filter((namespace) => !allowed.has(namespace));
    return { resource: kind.resource, clusterWide: false, namespaces: allowed, deniedNamespaces };
  }

  /** The reason why the user may not do this, or undefined when they may. */
  async refusal(action: Action): Promise<string | undefined> {
    const attributes = attributesOf(action);
    if ((await this.#reviews.allows(attributes)) || (await this.#reviews.allows(attributes, REFUSAL))) {
      return undefined;
    }
    const what = [action.kind.resource, action.subresource].filter(Boolean).join("/");
    return `You may not ${action.verb} ${what}${attributes.namespace ? ` in ${attributes.namespace}` : ""}.`;
  }

  async require(action: Action): Promise<void> {
    const refusal = await this.refusal(action);
    if (refusal) throw forbidden(refusal);
  }

  forget(): void {
    this.#reviews.forget();
  }

  async #candidates(listedNamespaces: () => Promise<string[]>): Promise<string[]> {
    const all = new Set([...this.knownNamespaces(), ...(await listedNamespaces())]);
    return [...all].slice(0, MAX_CANDIDATE_NAMESPACES);
  }
}

function attributesOf({ verb, kind, subresource, namespace, name }: Action): Attributes {
  // With a namespace in the review of a cluster-scoped kind, that namespace's admin would pass for nodes.
  // A Namespace is the exception: the API server counts it as inside itself.
  const within = kind.namespaced ? namespace : kind.resource === "namespaces" ? name : undefined;
  return { verb, group: kind.group, resource: kind.plural, subresource, namespace: within, name };
}

function listRefusal(kind: Kind, tried: string[], wereAsked: boolean): StatusError {
  const start = `You may not list ${kind.resource}`;
  if (!kind.namespaced) return forbidden(`${start}.`);
  const where = tried.length > 5 ? `any of ${tried.length} namespaces` : tried.join(", ");
  if (wereAsked) return forbidden(`${start} in ${where}.`);
  return forbidden(`${start} across the cluster, or in ${where}. If you have rights in another namespace, name it.`);
}
