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

const BUILT_IN_GROUP =
  /^([a-z]*|(admissionregistration|apiextensions|apiregistration|authentication|authorization|certificates|coordination|discovery|events|flowcontrol\.apiserver|internal\.apiserver|networking|node|rbac\.authorization|resource|scheduling|storage|storagemigration)\.k8s\.io)$/;

/** Part of Kubernetes itself. Other groups under `k8s.io`, such as the Gateway API's, are CRDs. */
export function isBuiltIn({ group }: Pick<Kind, "group">): boolean {
  return BUILT_IN_GROUP.test(group);
}
