import { findCondition } from "../health/conditions.ts";
import { failing, ok, progressing, type Verdict } from "../health/verdict.ts";
import type { Deployment } from "../object.ts";

const pods = (count: number, adjective = "") => `${count} ${adjective}${count === 1 ? "pod" : "pods"}`;

/** How far a Deployment's rollout has come, by the steps that `kubectl rollout status` waits for. */
export function rolloutProgress(deployment: Deployment): Verdict {
  const { metadata, spec, status = {} } = deployment;
  const { replicas = 0, updatedReplicas = 0, availableReplicas = 0, observedGeneration = 0 } = status;
  const desired = spec?.replicas ?? 1;
  const updated = `${updatedReplicas} of ${pods(desired)} updated.`;
  const condition = findCondition(deployment, "Progressing");

  if (spec?.paused) return progressing("Paused", `${updated} Changes to the template wait until it is resumed.`);
  if (observedGeneration < (metadata.generation ?? 0)) {
    return progressing("Starting", "The controller has not seen the last change yet.");
  }
  if (condition?.reason === "ProgressDeadlineExceeded") {
    return failing("Stalled", `${updated} There was no progress for ${spec?.progressDeadlineSeconds} s.`);
  }
  // Pods that fail after a rollout has ended do not start another.
  const underWay = condition?.reason === "NewReplicaSetAvailable" ? "Waiting for pods" : "Rolling out";
  if (updatedReplicas < desired) return progressing(underWay, updated);
  if (replicas > updatedReplicas) return progressing(underWay, `${pods(replicas - updatedReplicas, "old ")} left.`);
  const available = `${availableReplicas} of ${pods(updatedReplicas, "updated ")} available.`;
  return availableReplicas < updatedReplicas
    ? progressing(underWay, available)
    : { ...ok("Complete"), message: available };
}
