import type { Pod } from "../../model/object.ts";

/** A simulated node runs nothing, so these annotations tell it how a pod's containers end. */
export const SIMULATION = {
  exitCode: "quarterdeck.dev/simulated-exit-code",
  message: "quarterdeck.dev/simulated-message",
};

/** How a container's run ends. */
export interface Ending {
  exitCode: number;
  message?: string;
}

/** Undefined for containers that run until they are stopped. Unless told otherwise, a Job's succeed. */
export function endingOf(pod: Pod): Ending | undefined {
  const annotations = pod.metadata.annotations ?? {};
  const exitCode = annotations[SIMULATION.exitCode] ?? "";
  if (/^\d{1,3}$/.test(exitCode)) return { exitCode: Number(exitCode), message: annotations[SIMULATION.message] };
  return (pod.spec?.restartPolicy ?? "Always") === "Always" ? undefined : { exitCode: 0 };
}
