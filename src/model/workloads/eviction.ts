import { controllerOf, type OwnerReference, type Pod, type PodDisruptionBudget } from "../object.ts";
import { hasFinished } from "../pod.ts";
import { matchesSelector, parseSelector, selectorText } from "../selector.ts";

export interface Fate {
  stays?: "daemonSet" | "mirror";
  /** Named after the flags of `kubectl drain`. */
  needs: ("force" | "deleteEmptyDirData")[];
}

export function daemonSetOf(pod: Pod): OwnerReference | undefined {
  const controller = controllerOf(pod);
  return controller?.kind === "DaemonSet" && controller.apiVersion === "apps/v1" ? controller : undefined;
}

/** What `kubectl drain --ignore-daemonsets` does with a pod. An orphan's DaemonSet no longer exists. */
export function fateInDrain(pod: Pod, orphan: boolean): Fate {
  if (pod.metadata.annotations?.["kubernetes.io/config.mirror"] !== undefined) return { stays: "mirror", needs: [] };
  if (hasFinished(pod.status)) return { needs: [] };
  if (daemonSetOf(pod) && !orphan) return { stays: "daemonSet", needs: [] };
  const needs: Fate["needs"] = [];
  if (orphan || !controllerOf(pod)) needs.push("force");
  if (pod.spec?.volumes?.some((volume) => volume.emptyDir)) needs.push("deleteEmptyDirData");
  return { needs };
}

/** An empty selector covers its whole namespace, and an absent one nothing. */
export function budgetCovers({ metadata, spec }: PodDisruptionBudget, pod: Pod): boolean {
  if (!spec?.selector || metadata.namespace !== pod.metadata.namespace) return false;
  return matchesSelector(parseSelector(selectorText(spec.selector)), pod.metadata.labels ?? {});
}
