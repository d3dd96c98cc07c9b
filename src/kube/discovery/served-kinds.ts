import { hasCode } from "../../model/errors.ts";
import { requestJson, type KubeClient } from "../client.ts";
import { resourcePath } from "../paths.ts";

export interface ServedKind {
  kind: string;
  plural: string;
  namespaced: boolean;
}

/** What one version of a group serves right now. The catalog has only each kind's preferred version, and may lag. */
export async function fetchServedKinds(client: KubeClient, group: string, version: string): Promise<ServedKind[]> {
  const path = resourcePath({ group, version, plural: "any" }).replace(/\/any$/, "");
  const { resources } = await requestJson<{ resources?: (Omit<ServedKind, "plural"> & { name: string })[] | null }>(
    client,
    { path },
  ).catch((error: unknown) => (hasCode(error, 404) ? { resources: [] } : Promise.reject(error)));
  return (resources ?? [])
    .filter(({ name }) => !name.includes("/"))
    .map(({ name, kind, namespaced }) => ({ kind, plural: name, namespaced }));
}
