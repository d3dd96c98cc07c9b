// Parts of a spec as one line of text each, in the notation of `kubectl describe` where that is terse.
import type { Container, PodSpec } from "../../model/object.ts";
import { selectorText } from "../../model/selector.ts";

type Item<List> = NonNullable<List> extends (infer Each)[] ? Each : never;
type Affinity = NonNullable<PodSpec["affinity"]>;
type NodeTerm = Item<
  NonNullable<
    NonNullable<Affinity["nodeAffinity"]>["requiredDuringSchedulingIgnoredDuringExecution"]
  >["nodeSelectorTerms"]
>;
type PodTerm = Item<NonNullable<Affinity["podAffinity"]>["requiredDuringSchedulingIgnoredDuringExecution"]>;
type Probe = NonNullable<Container["livenessProbe"]>;

export const pairs = (values: Record<string, string> = {}) =>
  Object.entries(values).map(([key, value]) => `${key}=${value}`);

export const yesNo = (value: boolean | undefined) => (value ? "Yes" : "No");

export const seconds = (count: number | undefined) => (count === undefined ? undefined : `${count}s`);

export function amountsText(amounts: Record<string, string> = {}): string {
  return Object.entries(amounts)
    .map(([name, amount]) => `${name} ${amount}`)
    .join(", ");
}

/** What a probe or a lifecycle hook does. */
export function handlerText({
  exec,
  httpGet,
  tcpSocket,
  grpc,
  sleep,
}: Probe & { sleep?: { seconds: number } }): string {
  if (exec) return `exec [${exec.command?.join(" ") ?? ""}]`;
  if (httpGet) {
    const { scheme = "HTTP", host = "", port, path = "" } = httpGet;
    return `http-get ${scheme.toLowerCase()}://${host}:${port}${path}`;
  }
  if (tcpSocket) return `tcp-socket ${tcpSocket.host ?? ""}:${tcpSocket.port}`;
  if (grpc) return `grpc <pod>:${grpc.port} ${grpc.service ?? ""}`.trimEnd();
  return sleep ? `sleep ${sleep.seconds}s` : "unknown";
}

export function probeTiming(probe: Probe): string {
  const {
    initialDelaySeconds = 0,
    timeoutSeconds = 1,
    periodSeconds = 10,
    successThreshold = 1,
    failureThreshold = 3,
  } = probe;
  return `delay=${initialDelaySeconds}s timeout=${timeoutSeconds}s period=${periodSeconds}s #success=${successThreshold} #failure=${failureThreshold}`;
}

export function taintText({ key = "", value, effect }: { key?: string; value?: string; effect?: string }): string {
  return `${key}${value ? `=${value}` : ""}${effect ? `:${effect}` : ""}`;
}

export function tolerationText(toleration: Item<PodSpec["tolerations"]>): string {
  const { operator = "Equal", tolerationSeconds } = toleration;
  const duration = tolerationSeconds !== undefined && `for ${tolerationSeconds}s`;
  return [taintText(toleration), operator !== "Equal" && `op=${operator}`, duration].filter(Boolean).join(" ");
}

export function spreadText(constraint: Item<PodSpec["topologySpreadConstraints"]>): string {
  const { topologyKey, whenUnsatisfiable, maxSkew, labelSelector } = constraint;
  const selector = selectorText(labelSelector);
  return `${topologyKey}:${whenUnsatisfiable} when max skew ${maxSkew} is exceeded${selector && ` for selector ${selector}`}`;
}

export function nodeTermText({ matchExpressions = [], matchFields = [] }: NodeTerm): string {
  return selectorText({ matchExpressions: [...matchExpressions, ...matchFields] });
}

export function affinityLines({ nodeAffinity, podAffinity, podAntiAffinity }: Affinity = {}): string[] {
  const ofPods = (rule: Affinity["podAffinity"], relation: string) => {
    const text = ({ topologyKey, labelSelector }: PodTerm) =>
      `${relation} ${topologyKey} ${relation === "the same" ? "as" : "than"} pods ${selectorText(labelSelector)}`.trimEnd();
    return [
      ...(rule?.requiredDuringSchedulingIgnoredDuringExecution ?? []).map((term) => `Requires ${text(term)}`),
      ...(rule?.preferredDuringSchedulingIgnoredDuringExecution ?? []).map(
        ({ weight, podAffinityTerm }) => `Prefers ${text(podAffinityTerm)} (weight ${weight})`,
      ),
    ];
  };
  const required = nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? [];
  return [
    ...(required.length > 0 ? [`Requires a node with ${required.map(nodeTermText).join(" or ")}`] : []),
    ...(nodeAffinity?.preferredDuringSchedulingIgnoredDuringExecution ?? []).map(
      ({ weight, preference }) => `Prefers a node with ${nodeTermText(preference)} (weight ${weight})`,
    ),
    ...ofPods(podAffinity, "the same"),
    ...ofPods(podAntiAffinity, "another"),
  ];
}
