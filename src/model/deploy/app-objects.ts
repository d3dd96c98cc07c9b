import type { Container, Deployment, Service } from "../object.ts";
import { isMapped, type AppSpec } from "./app-spec.ts";
import { splitWords } from "./words.ts";

export interface AppObjects {
  deployment: Deployment;
  /** Undefined when no port is mapped. */
  service: Service | undefined;
}

/** The objects that a spec stands for. `portSuffix` gives the random end of each port's name. */
export function appObjects(spec: AppSpec, portSuffix: () => string): AppObjects {
  const { name, namespace, replicas, description, imagePullSecret } = spec;
  const labels =
    spec.labels.length > 0 ? Object.fromEntries(spec.labels.map(({ key, value }) => [key, value])) : { app: name };
  const marks = { labels, ...(description && { annotations: { description } }) };
  const metadata = { name, namespace, ...marks };

  const podSpec = {
    containers: [containerOf(spec)],
    ...(imagePullSecret && { imagePullSecrets: [{ name: imagePullSecret }] }),
  };
  const deployment: Deployment = {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata,
    spec: { replicas, selector: { matchLabels: labels }, template: { metadata: marks, spec: podSpec } },
  };

  const ports = spec.portMappings.filter(isMapped).map(({ protocol, port, targetPort }) => ({
    name: `${protocol.toLowerCase()}-${port}-${targetPort}-${portSuffix()}`,
    protocol,
    port,
    targetPort,
  }));
  const type = spec.isExternal ? "LoadBalancer" : "ClusterIP";
  const service: Service = { apiVersion: "v1", kind: "Service", metadata, spec: { type, selector: labels, ports } };
  return { deployment, service: ports.length > 0 ? service : undefined };
}

function containerOf(spec: AppSpec): Container {
  const command = splitWords(spec.containerCommand ?? "") ?? [];
  const args = splitWords(spec.containerCommandArgs ?? "") ?? [];
  const env = (spec.variables ?? []).map(({ name, value }) => ({ name, value }));
  const memory = spec.memoryRequirement?.trim();
  const requests = {
    ...(spec.cpuRequirement != null && { cpu: String(spec.cpuRequirement) }),
    ...(memory && { memory }),
  };
  return {
    name: spec.name,
    image: spec.containerImage,
    ...(command.length > 0 && { command }),
    ...(args.length > 0 && { args }),
    ...(env.length > 0 && { env }),
    ...(Object.keys(requests).length > 0 && { resources: { requests } }),
    ...(spec.runAsPrivileged && { securityContext: { privileged: true } }),
  };
}
