import type { ImageChange } from "../../contract/operations.ts";
import { badRequest } from "../../model/errors.ts";
import type { Deployment } from "../../model/object.ts";
import {
  containerImages,
  IMAGE_RESOURCES,
  ROLLING_RESOURCES,
  SWITCHES,
  type Switch,
} from "../../model/workloads/operations.ts";
import type { Inquiry } from "../inquiry.ts";
import { conflict, findTarget, patchTarget, readTarget, type Target } from "./target.ts";

const RESTARTED_AT = "kubectl.kubernetes.io/restartedAt";

/** Safe to repeat: setting what is already set is no error. */
export async function setSwitch(inquiry: Inquiry, target: Target, name: Switch): Promise<void> {
  const specs: Record<string, object> = SWITCHES[name];
  const found = await findTarget(inquiry, target, Object.keys(specs));
  await patchTarget(inquiry, found, { type: "merge", fields: { spec: { ...specs[found.kind.resource] } } });
}

/** In one patch, so that several containers make one revision. */
export async function setImages(inquiry: Inquiry, target: Target, changes: ImageChange[]): Promise<void> {
  const found = await findTarget(inquiry, target, IMAGE_RESOURCES);
  const containers = containerImages(found.kind.resource, await readTarget(inquiry, found));
  const steps = changes.flatMap(({ container, image }) => {
    const pointer = containers.find((known) => known.container === container)?.pointer;
    if (!pointer) throw badRequest(`The ${found.kind.kind} ${found.name} has no container named ${container}.`);
    // A merge would bring back, with nothing but an image, a container that was removed meanwhile.
    return [
      { op: "test" as const, path: `${pointer}/name`, value: container },
      { op: "add" as const, path: `${pointer}/image`, value: image },
    ];
  });
  await patchTarget(inquiry, found, { type: "json", steps });
}

export async function restart(inquiry: Inquiry, target: Target): Promise<void> {
  const found = await findTarget(inquiry, target, ROLLING_RESOURCES);
  const { spec } = await readTarget<Deployment>(inquiry, found);
  if (spec?.paused) throw conflict(`The Deployment ${found.name} is paused. Resume it before restarting it.`);
  // With milliseconds, so that a second restart within a second is still a change.
  const template = { metadata: { annotations: { [RESTARTED_AT]: new Date().toISOString() } } };
  await patchTarget(inquiry, found, { type: "merge", fields: { spec: { template } } });
}
