/** Which kinds an operation is for, and its limits. The server enforces them, and the pages offer no more. */
import { isRecord } from "../json.ts";
import type { KubeObject, Pod } from "../object.ts";

/** The API server's own limit. */
export const MAX_REPLICAS = 2 ** 31 - 1;
export const MAX_IMAGE_LENGTH = 1024;
export const MAX_DELETIONS = 500;

/** These can be restarted, and keep revisions to roll back to. */
export const ROLLING_RESOURCES = ["deployments.apps", "statefulsets.apps", "daemonsets.apps"];

/** Operations that set one field of `spec`: for each kind that has it, the field and its new value. */
export const SWITCHES = {
  pause: { "deployments.apps": { paused: true } },
  suspend: { "cronjobs.batch": { suspend: true } },
  resume: { "deployments.apps": { paused: false }, "cronjobs.batch": { suspend: false } },
  cordon: { nodes: { unschedulable: true } },
  uncordon: { nodes: { unschedulable: false } },
};
export type Switch = keyof typeof SWITCHES;

const IN_TEMPLATE = ["spec", "template", "spec"];

/** A Job is missing, because its template cannot be changed. */
const POD_SPEC_PATHS: Record<string, string[]> = {
  pods: ["spec"],
  "deployments.apps": IN_TEMPLATE,
  "statefulsets.apps": IN_TEMPLATE,
  "daemonsets.apps": IN_TEMPLATE,
  "replicasets.apps": IN_TEMPLATE,
  replicationcontrollers: IN_TEMPLATE,
  "cronjobs.batch": ["spec", "jobTemplate", ...IN_TEMPLATE],
};

export const IMAGE_RESOURCES = Object.keys(POD_SPEC_PATHS);

export interface ContainerImage {
  container: string;
  image: string;
  init: boolean;
  /** The container's place in the object, as a JSON pointer. */
  pointer: string;
}

export function containerImages(resource: string, object: KubeObject): ContainerImage[] {
  const path = POD_SPEC_PATHS[resource] ?? [];
  const spec = path.reduce<unknown>((value, key) => (isRecord(value) ? value[key] : undefined), object) as Pod["spec"];
  return (["containers", "initContainers"] as const).flatMap((list) =>
    (spec?.[list] ?? []).map(({ name, image = "" }, index) => ({
      container: name,
      image,
      init: list === "initContainers",
      pointer: `/${[...path, list, index].join("/")}`,
    })),
  );
}
