import { hasFinished } from "../../model/pod.ts";
import type { LogSource } from "./source.ts";

export interface Activity {
  /** finished: it will never write again. idle: it is not running now, but may. */
  phase: "running" | "idle" | "finished";
  note: string;
}

export function containerActivity({ pod, container }: LogSource): Activity {
  if (!pod) return { phase: "running", note: "" };
  const { initContainerStatuses = [], containerStatuses = [], ephemeralContainerStatuses = [] } = pod.status ?? {};
  const statuses = [...initContainerStatuses, ...containerStatuses, ...ephemeralContainerStatuses];
  const { running, waiting, terminated } = statuses.find(({ name }) => name === container)?.state ?? {};
  if (running) return { phase: "running", note: "" };

  const podIsOver = hasFinished(pod.status);
  if (!terminated) {
    if (podIsOver) return { phase: "finished", note: "The pod has ended." };
    return { phase: "idle", note: `The container is not running: ${waiting?.reason ?? "it has not been started"}.` };
  }
  const init = pod.spec?.initContainers?.find(({ name }) => name === container);
  const regular = pod.spec?.containers.find(({ name }) => name === container);
  const podPolicy = pod.spec?.restartPolicy ?? "Always";
  const policy =
    (init ?? regular)?.restartPolicy ?? (regular ? podPolicy : init && podPolicy !== "Never" ? "OnFailure" : "Never");
  const restarts = policy === "Always" || (policy === "OnFailure" && terminated.exitCode !== 0);
  return {
    phase: restarts && !podIsOver ? "idle" : "finished",
    note: `The container exited with code ${terminated.exitCode}.`,
  };
}
