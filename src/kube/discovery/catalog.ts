import pLimit from "p-limit";
import { messageOf } from "../../model/errors.ts";
import { resourceName, type Kind } from "../../model/kind.ts";
import { requestJson, type KubeClient } from "../client.ts";

export interface Catalog {
  /** In kubectl's order of preference. */
  kinds: Kind[];
  unavailable: { groupVersion: string; message: string }[];
}

const AGGREGATED_ACCEPT = [
  "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList",
  "application/json;g=apidiscovery.k8s.io;v=v2beta1;as=APIGroupDiscoveryList",
  "application/json",
].join(",");
const GROUP_TIMEOUT_MS = 5000;

interface Names {
  verbs?: string[] | null;
  shortNames?: string[];
  categories?: string[];
}

interface AggregatedResource extends Names {
  resource: string;
  singularResource?: string;
  responseKind?: { kind?: string };
  scope: string;
  subresources?: { subresource: string }[];
}

interface PlainResource extends Names {
  name: string;
  singularName?: string;
  kind: string;
  namespaced: boolean;
}

/** `/api` or `/apis`: with `items` since Kubernetes 1.27, else with `versions` or `groups`. */
interface Root {
  items?: {
    metadata?: { name?: string };
    versions?: { version: string; freshness?: string; resources?: AggregatedResource[] }[];
  }[];
  versions?: string[];
  groups?: { name: string; versions: { version: string }[] }[];
}

interface GroupVersion {
  group: string;
  version: string;
  resources: AggregatedResource[];
  failure?: string;
}

/** One broken aggregated API is reported, and leaves the rest whole. */
export async function fetchCatalog(client: KubeClient): Promise<Catalog> {
  const roots = await Promise.all(["/api", "/apis"].map((path) => fetchRoot(client, path)));
  const kinds = new Map<string, Kind>();
  const unavailable: Catalog["unavailable"] = [];
  // A group's versions come in order of preference, so the first that has a resource is the one that kubectl uses.
  for (const { group, version, resources, failure } of roots.flat()) {
    if (failure) unavailable.push({ groupVersion: group ? `${group}/${version}` : version, message: failure });
    for (const found of resources) {
      const kind = toKind(group, version, found);
      if (kind.kind && !kinds.has(kind.resource)) kinds.set(kind.resource, kind);
    }
  }
  return { kinds: [...kinds.values()], unavailable };
}

async function fetchRoot(client: KubeClient, path: string): Promise<GroupVersion[]> {
  const root = await requestJson<Root>(client, { path, accept: AGGREGATED_ACCEPT });
  if (root.items) {
    return root.items.flatMap(({ metadata, versions = [] }) =>
      versions.map(({ version, freshness, resources = [] }) => ({
        group: metadata?.name ?? "",
        version,
        ...(freshness === "Stale" ? { resources: [], failure: "Its API service does not answer." } : { resources }),
      })),
    );
  }
  const groups = root.groups ?? [{ name: "", versions: (root.versions ?? []).map((version) => ({ version })) }];
  const wanted = groups.flatMap(({ name, versions }) => versions.map(({ version }) => ({ group: name, version })));
  return pLimit(16).map(wanted, ({ group, version }) => fetchGroupVersion(client, group, version));
}

async function fetchGroupVersion(client: KubeClient, group: string, version: string): Promise<GroupVersion> {
  const path = `${group ? `/apis/${encodeURIComponent(group)}` : "/api"}/${encodeURIComponent(version)}`;
  try {
    const answer = await requestJson<{ resources?: PlainResource[] | null }>(client, {
      path,
      signal: AbortSignal.timeout(GROUP_TIMEOUT_MS),
    });
    const listed = answer.resources ?? [];
    const resources = listed
      .filter(({ name }) => !name.includes("/"))
      .map(({ name, singularName, kind, namespaced, ...names }) => ({
        ...names,
        resource: name,
        singularResource: singularName,
        responseKind: { kind },
        scope: namespaced ? "Namespaced" : "Cluster",
        subresources: listed
          .filter((other) => other.name.startsWith(`${name}/`))
          .map((other) => ({ subresource: other.name.slice(name.length + 1) })),
      }));
    return { group, version, resources };
  } catch (error) {
    return { group, version, resources: [], failure: messageOf(error) };
  }
}

function toKind(group: string, version: string, found: AggregatedResource): Kind {
  const kind = found.responseKind?.kind ?? "";
  return {
    resource: resourceName(found.resource, group),
    group,
    version,
    kind,
    plural: found.resource,
    singular: found.singularResource || kind.toLowerCase(),
    namespaced: found.scope === "Namespaced",
    verbs: found.verbs ?? [],
    shortNames: found.shortNames ?? [],
    categories: found.categories ?? [],
    subresources: (found.subresources ?? []).map(({ subresource }) => subresource),
  };
}
