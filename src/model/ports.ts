import type { Pod, Service } from "./object.ts";

export interface TcpPort {
  port: number;
  name: string | undefined;
  /** In the pod: a number, or the name of a container's port. */
  target: number | string;
  appProtocol?: string;
}

const isTcp = ({ protocol = "TCP" }: { protocol?: string }) => protocol === "TCP";

/** Those that the pod declares, its sidecars' included. It can listen on others as well. */
export function tcpPortsOfPod({ spec }: Pod): TcpPort[] {
  const sidecars = spec?.initContainers?.filter(({ restartPolicy }) => restartPolicy === "Always") ?? [];
  return [...(spec?.containers ?? []), ...sidecars]
    .flatMap(({ ports = [] }) => ports.filter(isTcp))
    .map(({ name, containerPort }) => ({ name, port: containerPort, target: containerPort }));
}

export function tcpPortsOfService({ spec }: Service): TcpPort[] {
  return (spec?.ports ?? [])
    .filter(isTcp)
    .map(({ name, port, targetPort, appProtocol }) => ({ name, port, target: targetPort || port, appProtocol }));
}

/** A guess, from the conventions for numbers and names. */
export function webSchemeOf({ port, name, appProtocol }: Partial<TcpPort>): "http" | "https" {
  const said = appProtocol ?? name ?? "";
  if (/^http(-|$)/i.test(said)) return "http";
  return /^https(-|$)/i.test(said) || port === 443 || port === 8443 ? "https" : "http";
}
