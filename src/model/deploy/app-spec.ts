import { parseQuantity } from "../quantity.ts";
import { imageReferenceFault } from "./image-reference.ts";
import { splitWords } from "./words.ts";

export const PROTOCOLS = ["TCP", "UDP", "SCTP"] as const;

export interface PortMapping {
  port?: number | null;
  protocol: string;
  targetPort?: number | null;
}

/** An application as the deploy form describes it. */
export interface AppSpec {
  name: string;
  namespace: string;
  containerImage: string;
  containerCommand?: string | null;
  containerCommandArgs?: string | null;
  isExternal: boolean;
  description?: string | null;
  portMappings: PortMapping[];
  labels: { key: string; value: string }[];
  replicas: number;
  memoryRequirement?: string | null;
  /** In cores. */
  cpuRequirement?: number | null;
  runAsPrivileged: boolean;
  imagePullSecret?: string | null;
  variables?: { name: string; value: string }[] | null;
}

/** What is wrong, by the path of the field: `name`, `portMappings.0.port`. */
export type Faults = Record<string, string>;

export function faultsOf(checks: [field: string, fault: string | false | undefined][]): Faults {
  return Object.fromEntries(checks.filter((check): check is [string, string] => Boolean(check[1])));
}

export function isProtocol(protocol: string): boolean {
  return PROTOCOLS.some((known) => known === protocol);
}

export function isMapped(mapping: PortMapping): mapping is PortMapping & { port: number; targetPort: number } {
  return mapping.port != null && mapping.targetPort != null;
}

/** The name goes on a Service too, so it must be a DNS-1035 label. */
export function appNameFault(name: string): string | undefined {
  if (name === "") return "Give the application a name.";
  if (name.length > 63) return "Use at most 63 characters.";
  if (/[^a-z\d-]/.test(name)) return "Use only lower-case letters, digits and hyphens.";
  if (!/^[a-z]/.test(name)) return "Start with a letter.";
  return name.endsWith("-") ? "End with a letter or a digit." : undefined;
}

/** What makes a spec malformed. All else, such as the range of a port, is for the API server to judge. */
export function specFaults(spec: AppSpec): Faults {
  const quoteFault = (text?: string | null) => !splitWords(text ?? "") && "A quote is left open.";
  const memory = spec.memoryRequirement?.trim();
  return faultsOf([
    ["name", appNameFault(spec.name)],
    ["containerImage", imageReferenceFault(spec.containerImage)],
    ["containerCommand", quoteFault(spec.containerCommand)],
    ["containerCommandArgs", quoteFault(spec.containerCommandArgs)],
    ["memoryRequirement", memory && parseQuantity(memory) === undefined && "Give a quantity, such as 64Mi or 1Gi."],
    ...spec.portMappings.map((mapping, index): [string, string | false] => [
      `portMappings.${index}.protocol`,
      isMapped(mapping) && !isProtocol(mapping.protocol) && `Use one of ${PROTOCOLS.join(", ")}.`,
    ]),
  ]);
}
