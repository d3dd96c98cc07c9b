import { faultsOf, specFaults, type AppSpec, type Faults } from "../../model/deploy/app-spec.ts";
import { MAX_REPLICAS } from "../../model/deploy/limits.ts";
import { parseQuantity } from "../../model/quantity.ts";
import { isLabelKey, isLabelValue } from "../../model/selector.ts";

/** The form as it is typed. Its fields have the names of the spec's. */
export interface Draft {
  name: string;
  containerImage: string;
  replicas: string;
  description: string;
  imagePullSecret: string;
  containerCommand: string;
  containerCommandArgs: string;
  cpuRequirement: string;
  memoryRequirement: string;
  runAsPrivileged: boolean;
  isExternal: boolean;
  portMappings: Record<"port" | "targetPort" | "protocol", string>[];
  labels: Record<"key" | "value", string>[];
  variables: Record<"name" | "value", string>[];
}

export const EMPTY_DRAFT: Draft = {
  name: "",
  containerImage: "",
  replicas: "1",
  description: "",
  imagePullSecret: "",
  containerCommand: "",
  containerCommandArgs: "",
  cpuRequirement: "",
  memoryRequirement: "",
  runAsPrivileged: false,
  isExternal: false,
  portMappings: [{ port: "", targetPort: "", protocol: "TCP" }],
  labels: [],
  variables: [],
};

const NAMESPACE_NAME = /^[a-z\d]([a-z\d-]{0,61}[a-z\d])?$/;
const SECRET_NAME = /^[a-z\d]([a-z\d-]*[a-z\d])?(\.[a-z\d]([a-z\d-]*[a-z\d])?)*$/;
const VARIABLE_NAME = /^[\x20-\x3c\x3e-\x7e]+$/;
const LABEL_RULE = "up to 63 letters and digits, with - _ . between them";

const wholeNumber = (text: string) => (/^\d+$/.test(text.trim()) ? Number(text) : null);

export function namespaceFault(name: string): string | undefined {
  return NAMESPACE_NAME.test(name)
    ? undefined
    : "Use 1 to 63 lower-case letters and digits, with hyphens between them.";
}

export function secretNameFault(name: string): string | undefined {
  if (name.length <= 253 && SECRET_NAME.test(name)) return undefined;
  return "Use up to 253 lower-case letters and digits, with hyphens or dots between them.";
}

/** Blank rows are left out, and a blank target port is the port itself. */
export function specOf(draft: Draft, namespace: string): AppSpec {
  return {
    name: draft.name.trim(),
    namespace,
    containerImage: draft.containerImage.trim(),
    replicas: wholeNumber(draft.replicas) ?? 1,
    description: draft.description.trim() || null,
    imagePullSecret: draft.imagePullSecret.trim() || null,
    containerCommand: draft.containerCommand || null,
    containerCommandArgs: draft.containerCommandArgs || null,
    cpuRequirement: parseQuantity(draft.cpuRequirement.trim()) ?? null,
    memoryRequirement: draft.memoryRequirement.trim() || null,
    runAsPrivileged: draft.runAsPrivileged,
    isExternal: draft.isExternal,
    portMappings: draft.portMappings
      .map(({ port, targetPort, protocol }) => ({
        port: wholeNumber(port),
        targetPort: wholeNumber(targetPort.trim() || port),
        protocol,
      }))
      .filter(({ port }) => port !== null),
    labels: draft.labels.map(({ key, value }) => ({ key: key.trim(), value: value.trim() })).filter(({ key }) => key),
    variables: draft.variables.map(({ name, value }) => ({ name: name.trim(), value })).filter(({ name }) => name),
  };
}

type Check = Parameters<typeof faultsOf>[0][number];

/** The route's own checks, and what the API server would refuse, so that it can be said beside the field. */
export function draftFaults(draft: Draft, namespace: string): Faults {
  const spec = specOf(draft, namespace);
  const cpu = spec.cpuRequirement ?? -1;
  const memory = parseQuantity(spec.memoryRequirement ?? "") ?? 0;
  const faults = faultsOf([
    ["namespace", namespaceFault(namespace)],
    ["replicas", (wholeNumber(draft.replicas) ?? Infinity) > MAX_REPLICAS && "Give a whole number, 0 or more."],
    ["imagePullSecret", spec.imagePullSecret ? secretNameFault(spec.imagePullSecret) : undefined],
    [
      "cpuRequirement",
      draft.cpuRequirement.trim() !== "" && !(cpu >= 0 && cpu < Infinity) && "Give cores, such as 0.5 or 250m.",
    ],
    // A bare 64 is bytes, and 64m is thousandths of one.
    ["memoryRequirement", memory !== 0 && memory < 1e6 && "This is less than a megabyte. Write it as 64Mi or 1Gi."],
    ["isExternal", spec.isExternal && spec.portMappings.length === 0 && "Give a port to expose."],
    ...draft.portMappings.flatMap(portChecks),
    ...draft.labels.flatMap(labelChecks),
    ...draft.variables.map(({ name, value }, index): Check => [
      `variables.${index}.name`,
      name.trim() + value !== "" && !VARIABLE_NAME.test(name.trim()) && "Give a name in ASCII, without =.",
    ]),
  ]);
  return { ...specFaults(spec), ...faults };
}

function portChecks(
  { port, targetPort, protocol }: Draft["portMappings"][number],
  index: number,
  all: Draft["portMappings"],
): Check[] {
  if ((port + targetPort).trim() === "") return [];
  const rangeFault = (text: string) => {
    const number = wholeNumber(text) ?? 0;
    return (number < 1 || number > 65_535) && "Use 1 to 65535.";
  };
  const isRepeated = all
    .slice(0, index)
    .some((other) => Number(other.port) === Number(port) && other.protocol === protocol);
  return [
    [`portMappings.${index}.port`, rangeFault(port) || (isRepeated && "This port is used above.")],
    [`portMappings.${index}.targetPort`, targetPort.trim() !== "" && rangeFault(targetPort)],
  ];
}

function labelChecks(label: Draft["labels"][number], index: number, all: Draft["labels"]): Check[] {
  const [key, value] = [label.key.trim(), label.value.trim()];
  if (key + value === "") return [];
  const isRepeated = all.slice(0, index).some((other) => other.key.trim() === key);
  return [
    [
      `labels.${index}.key`,
      isLabelKey(key) ? isRepeated && "This key is used above." : `Use an optional domain/, then ${LABEL_RULE}.`,
    ],
    [`labels.${index}.value`, !isLabelValue(value) && `Use ${LABEL_RULE}.`],
  ];
}
