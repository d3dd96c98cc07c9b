import type { Kind } from "../../model/kind.ts";

/** `NetworkPolicies`: the plural, in the kind's own capitals. */
export function pluralLabel({ kind, plural }: Pick<Kind, "kind" | "plural">): string {
  let shared = 0;
  while (shared < kind.length && kind[shared]?.toLowerCase() === plural[shared]) shared++;
  // A plural that is another word, as `pods` is for PodMetrics, would mislead.
  return shared > 0 && shared >= kind.length - 2 ? kind.slice(0, shared) + plural.slice(shared) : kind;
}

/** A cluster's kinds, by each of the ways that they are looked up. */
export class KindIndex {
  /** In kubectl's order of preference. */
  readonly listable: Kind[];
  readonly #byResource = new Map<string, Kind>();
  readonly #byName = new Map<string, Kind[]>();

  constructor(kinds: Kind[]) {
    this.listable = kinds.filter((kind) => kind.verbs.includes("list"));
    for (const kind of kinds) {
      this.#byResource.set(kind.resource, kind);
      this.#byName.set(kind.kind, [...(this.#byName.get(kind.kind) ?? []), kind]);
    }
  }

  byResource(resource: string): Kind | undefined {
    return this.#byResource.get(resource);
  }

  byGroupKind(group: string, name: string): Kind | undefined {
    return this.#byName.get(name)?.find((kind) => kind.group === group);
  }

  /** The group, where another has a kind of the same name; otherwise empty. */
  qualifier(kind: Kind): string {
    return (this.#byName.get(kind.kind)?.length ?? 0) > 1 ? kind.group : "";
  }

  label(resource: string): string {
    const kind = this.byResource(resource);
    return kind ? pluralLabel(kind) : resource;
  }
}
