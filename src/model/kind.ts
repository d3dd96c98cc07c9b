/** One kind that a cluster serves, at the version that kubectl would use. */
export interface Kind {
  /** The kind's identity everywhere in Quarterdeck: `pods`, `deployments.apps`. */
  resource: string;
  group: string;
  version: string;
  kind: string;
  plural: string;
  singular: string;
  namespaced: boolean;
  verbs: string[];
  shortNames: string[];
  categories: string[];
  subresources: string[];
}

export function resourceName(plural: string, group: string): string {
  return group ? `${plural}.${group}` : plural;
}
