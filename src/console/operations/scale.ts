import type { V1Scale, V2HorizontalPodAutoscaler } from "@kubernetes/client-node";
import type { ScaleState } from "../../contract/operations.ts";
import { badRequest, hasCode } from "../../model/errors.ts";
import { isBuiltIn } from "../../model/kind.ts";
import { groupOf, type Stored } from "../../model/object.ts";
import type { Inquiry } from "../inquiry.ts";
import { listObjects } from "../resources/object.ts";
import { findTarget, patchTarget, readTarget, type Found, type Target } from "./target.ts";

const MAX_ATTEMPTS = 5;
const AUTOSCALERS = "horizontalpodautoscalers.autoscaling";

export async function scale(inquiry: Inquiry, target: Target, replicas: number): Promise<void> {
  const found = await findScalable(inquiry, target);
  const patch = (metadata?: object) =>
    patchTarget(inquiry, found, { type: "merge", fields: { metadata, spec: { replicas } } }, "scale");
  if (!found.uid || isBuiltIn(found.kind)) return patch();

  // A custom resource's scale ignores the UID in a patch. It does heed the version, which no namesake can share.
  for (let attempt = 1; ; attempt += 1) {
    const { resourceVersion } = (await readTarget(inquiry, found, "scale")).metadata;
    try {
      return await patch({ resourceVersion });
    } catch (error) {
      if (!hasCode(error, 409) || attempt === MAX_ATTEMPTS) throw error;
    }
  }
}

/** Through the subresource, since a custom resource may keep its count in any field. */
export async function readScale(inquiry: Inquiry, target: Target): Promise<ScaleState> {
  const found = await findScalable(inquiry, target);
  const [{ spec, status }, autoscalers] = await Promise.all([
    readTarget<Stored<V1Scale>>(inquiry, found, "scale"),
    autoscalersOf(inquiry, found),
  ]);
  return { desired: spec?.replicas ?? 0, current: status?.replicas ?? 0, autoscalers };
}

async function findScalable(inquiry: Inquiry, target: Target): Promise<Found> {
  const found = await findTarget(inquiry, target);
  if (!found.kind.subresources.includes("scale")) throw badRequest(`A ${found.kind.kind} cannot be scaled.`);
  return found;
}

async function autoscalersOf(inquiry: Inquiry, { kind, namespace, name }: Found): Promise<ScaleState["autoscalers"]> {
  if (!namespace) return [];
  try {
    const all = await listObjects<Stored<V2HorizontalPodAutoscaler>>(inquiry, AUTOSCALERS, namespace);
    return all.flatMap(({ metadata, spec }) => {
      const aim = spec?.scaleTargetRef;
      const aimsHere = aim?.name === name && aim.kind === kind.kind && groupOf(aim.apiVersion) === kind.group;
      return spec && aimsHere ? [{ name: metadata.name, min: spec.minReplicas ?? 1, max: spec.maxReplicas }] : [];
    });
  } catch (error) {
    if (hasCode(error, 403, 404)) return undefined;
    throw error;
  }
}
