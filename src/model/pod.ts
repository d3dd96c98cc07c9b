import type { Pod } from "./object.ts";

/** Takes a pod's status, or its row's facts. No container of a finished pod will run again. */
export function hasFinished(status: { phase?: string } | undefined): boolean {
  return status?.phase === "Succeeded" || status?.phase === "Failed";
}

/** The one that kubectl would choose. The annotation may name an init or an ephemeral container too. */
export function defaultContainer({ metadata, spec }: Pod): string | undefined {
  const annotated = metadata.annotations?.["kubectl.kubernetes.io/default-container"];
  const all = [spec?.containers, spec?.initContainers, spec?.ephemeralContainers].flatMap((list) => list ?? []);
  return all.some(({ name }) => name === annotated) ? annotated : spec?.containers[0]?.name;
}
