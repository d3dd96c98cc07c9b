import type { HorizontalPodAutoscaler } from "../../../model/object.ts";
import { selectorText } from "../../../model/selector.ts";

type MetricSpec = NonNullable<NonNullable<HorizontalPodAutoscaler["spec"]>["metrics"]>[number];
type MetricStatus = NonNullable<NonNullable<HorizontalPodAutoscaler["status"]>["currentMetrics"]>[number];

export interface MetricLine {
  name: string;
  source: string;
  /** Undefined while the autoscaler cannot read it. */
  current: string | undefined;
  target: string;
}

function identify({ resource, containerResource, pods, object, external }: MetricSpec | MetricStatus) {
  const metric = (pods ?? object ?? external)?.metric;
  const selector = selectorText(metric?.selector);
  const name = (resource ?? containerResource)?.name ?? `${metric?.name}${selector && ` {${selector}}`}`;
  if (containerResource) return { name, source: `Container ${containerResource.container}` };
  if (object) return { name, source: `${object.describedObject.kind}/${object.describedObject.name}` };
  return { name, source: external ? "External" : "Pods" };
}

/** Each target with its present value. The status has the spec's order, but may lag an edit, so names must agree too. */
export function metricLines({ spec, status }: HorizontalPodAutoscaler): MetricLine[] {
  return (spec?.metrics ?? []).map((metric, index) => {
    const { name, source } = identify(metric);
    const seen = status?.currentMetrics?.[index];
    const isSame = seen !== undefined && identify(seen).name === name && identify(seen).source === source;
    const current = isSame
      ? (seen.resource ?? seen.containerResource ?? seen.pods ?? seen.object ?? seen.external)?.current
      : undefined;
    const target = (metric.resource ?? metric.containerResource ?? metric.pods ?? metric.object ?? metric.external)
      ?.target;
    if (target?.averageUtilization !== undefined) {
      const { averageUtilization: percent, averageValue } = current ?? {};
      const now = percent === undefined ? undefined : `${percent}%${averageValue ? ` (${averageValue})` : ""}`;
      return { name, source, current: now, target: `${target.averageUtilization}% of requests` };
    }
    return target?.averageValue === undefined
      ? { name, source, current: current?.value, target: target?.value ?? "" }
      : { name, source, current: current?.averageValue, target: `${target.averageValue} per pod` };
  });
}
