import { requestJson, type KubeClient } from "../../kube/client.ts";
import { resourcePath } from "../../kube/paths.ts";
import { hasCode } from "../../model/errors.ts";
import type { Container, Pod } from "../../model/object.ts";

/** What keeps a pod from starting, in the kubelet's words. */
export interface Blockers {
  mounts: string[];
  /** By container name. */
  environments: Map<string, string>;
}

interface Reference {
  kind: "ConfigMap" | "Secret";
  name?: string;
  key?: string;
  optional?: boolean;
}

type Volume = NonNullable<NonNullable<Pod["spec"]>["volumes"]>[number];

const reference = (kind: Reference["kind"], source: Omit<Reference, "kind"> | undefined): Reference[] =>
  source?.name && !source.optional ? [{ ...source, kind }] : [];

const volumeReferences = ({ configMap, secret, projected }: Volume): Reference[] => [
  ...reference("ConfigMap", configMap),
  ...reference("Secret", secret && { name: secret.secretName, optional: secret.optional }),
  ...(projected?.sources ?? []).flatMap((source) => [
    ...reference("ConfigMap", source.configMap),
    ...reference("Secret", source.secret),
  ]),
];

const environmentReferences = ({ envFrom = [], env = [] }: Container): Reference[] => [
  ...envFrom.flatMap((from) => [...reference("ConfigMap", from.configMapRef), ...reference("Secret", from.secretRef)]),
  ...env.flatMap(({ valueFrom }) => [
    ...reference("ConfigMap", valueFrom?.configMapKeyRef),
    ...reference("Secret", valueFrom?.secretKeyRef),
  ]),
];

export async function findBlockers(client: KubeClient, pod: Pod): Promise<Blockers> {
  const { namespace } = pod.metadata;
  const { volumes = [], initContainers = [], containers = [] } = pod.spec ?? {};

  async function firstProblem(references: Reference[]): Promise<string | undefined> {
    for (const { kind, name, key } of references) {
      const singular = kind.toLowerCase();
      const path = resourcePath({ group: "", version: "v1", plural: `${singular}s` }, { namespace, name });
      try {
        const { data = {} } = await requestJson<{ data?: object }>(client, { path });
        if (key && !Object.hasOwn(data, key)) return `couldn't find key ${key} in ${kind} ${namespace}/${name}`;
      } catch (error) {
        if (!hasCode(error, 404)) throw error;
        return `${singular} "${name}" not found`;
      }
    }
    return undefined;
  }

  const blockers: Blockers = { mounts: [], environments: new Map() };
  for (const volume of pod.status?.podIP ? [] : volumes) {
    const problem = await firstProblem(volumeReferences(volume));
    if (problem) blockers.mounts.push(`MountVolume.SetUp failed for volume "${volume.name}" : ${problem}`);
  }
  for (const container of [...initContainers, ...containers]) {
    const problem = await firstProblem(environmentReferences(container));
    if (problem) blockers.environments.set(container.name, problem);
  }
  return blockers;
}
