import type { Kind } from "../../model/kind.ts";

export interface KindGroup {
  title: string;
  /** everyday: one of the fixed headings; other: the remaining built-in kinds; custom: one API group. */
  section: "everyday" | "other" | "custom";
  kinds: Kind[];
}

const inGroup = (group: string, ...plurals: string[]) => plurals.map((plural) => `${plural}.${group}`);

const EVERYDAY: Record<string, string[]> = {
  Workloads: [
    "pods",
    ...inGroup("apps", "deployments", "statefulsets", "daemonsets", "replicasets"),
    ...inGroup("batch", "jobs", "cronjobs"),
  ],
  Network: [
    "services",
    ...inGroup("networking.k8s.io", "ingresses", "networkpolicies"),
    "endpointslices.discovery.k8s.io",
  ],
  Storage: ["persistentvolumeclaims", "persistentvolumes", "storageclasses.storage.k8s.io"],
  Config: [
    "configmaps",
    "secrets",
    "horizontalpodautoscalers.autoscaling",
    "poddisruptionbudgets.policy",
    "resourcequotas",
    "limitranges",
  ],
  Access: [
    "serviceaccounts",
    ...inGroup("rbac.authorization.k8s.io", "roles", "rolebindings", "clusterroles", "clusterrolebindings"),
  ],
  Cluster: ["nodes", "namespaces", "events", "customresourcedefinitions.apiextensions.k8s.io"],
};

// Named one by one, because add-ons such as the Gateway API also end in k8s.io.
const BUILT_IN_GROUP =
  /^([a-z]*|(admissionregistration|apiextensions|apiregistration|authentication|authorization|certificates|coordination|discovery|events|(flowcontrol|internal)\.apiserver|metrics|networking|node|rbac\.authorization|resource|scheduling|storage|storagemigration)\.k8s\.io)$/;

const byKindName = (a: Kind, b: Kind) => a.kind.localeCompare(b.kind);

/** The sidebar's groups. Each kind is in exactly one, and none is empty. */
export function groupKinds(kinds: Kind[]): KindGroup[] {
  const left = new Map(kinds.map((kind) => [kind.resource, kind]));
  const groups = Object.entries(EVERYDAY).map(([title, resources]): KindGroup => {
    const members = resources.flatMap((resource) => left.get(resource) ?? []);
    for (const resource of resources) left.delete(resource);
    return { title, section: "everyday", kinds: members };
  });

  const other: KindGroup = { title: "Other built-in", section: "other", kinds: [] };
  const custom = new Map<string, KindGroup>();
  for (const kind of [...left.values()].sort(byKindName)) {
    if (BUILT_IN_GROUP.test(kind.group)) other.kinds.push(kind);
    else if (custom.has(kind.group)) custom.get(kind.group)?.kinds.push(kind);
    else custom.set(kind.group, { title: kind.group, section: "custom", kinds: [kind] });
  }
  const byTitle = [...custom.values()].sort((a, b) => a.title.localeCompare(b.title));
  return [...groups, other, ...byTitle].filter((group) => group.kinds.length > 0);
}
