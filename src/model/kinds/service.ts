import { ok, progressing } from "../health/verdict.ts";
import type { Service } from "../object.ts";
import type { Labels } from "../selector.ts";
import type { KindProfile } from "./profile.ts";

export interface ServiceFacts {
  type: string;
  clusterIP: string;
  selector: Labels;
  /** `nodePort` is 0 where there is none. */
  ports: readonly { port: number; protocol: string; nodePort: number }[];
  /** In the order of `ports`. A Service's only port may have the empty name. */
  portNames: readonly string[];
  externalHosts: readonly string[];
}

export function serviceFacts({ spec, status }: Service): ServiceFacts {
  const balancers = spec?.type === "LoadBalancer" ? (status?.loadBalancer?.ingress ?? []) : [];
  return {
    type: spec?.type ?? "",
    clusterIP: spec?.clusterIP ?? "",
    selector: spec?.selector ?? {},
    ports: (spec?.ports ?? []).map(({ port, protocol = "TCP", nodePort = 0 }) => ({ port, protocol, nodePort })),
    portNames: (spec?.ports ?? []).map(({ name = "" }) => name),
    externalHosts: [...balancers.map(({ hostname, ip }) => hostname || ip || ""), ...(spec?.externalIPs ?? [])],
  };
}

export const serviceProfile: KindProfile<Service, ServiceFacts> = {
  resource: "services",
  health({ spec, status }) {
    const hasAddress = Boolean(status?.loadBalancer?.ingress?.length || spec?.externalIPs?.length);
    return spec?.type === "LoadBalancer" && !hasAddress
      ? progressing("No address", "Its load balancer has no address yet.")
      : ok();
  },
  facts: serviceFacts,
  owns: ["endpointslices.discovery.k8s.io"],
};
