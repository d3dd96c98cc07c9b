import { ok, progressing } from "../health/verdict.ts";
import type { Service } from "../object.ts";
import type { KindProfile } from "./profile.ts";

export const serviceProfile: KindProfile<Service> = {
  resource: "services",
  health({ spec, status }) {
    const hasAddress = Boolean(status?.loadBalancer?.ingress?.length || spec?.externalIPs?.length);
    return spec?.type === "LoadBalancer" && !hasAddress
      ? progressing("No address", "Its load balancer has no address yet.")
      : ok();
  },
  owns: ["endpointslices.discovery.k8s.io"],
};
