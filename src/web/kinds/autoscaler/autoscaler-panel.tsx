import type { ReactNode } from "react";
import { groupOf, type HorizontalPodAutoscaler } from "../../../model/object.ts";
import { ReferenceLink } from "../../navigation/links.tsx";
import { Ago } from "../../ui/elapsed.tsx";
import { HealthLabel } from "../../ui/health.tsx";
import { Facts, Section } from "../../ui/page.tsx";
import { Table, TableRow } from "../../ui/table.tsx";
import type { ObjectProps } from "../kind-view.ts";
import { seconds } from "../spec-text.ts";
import { metricLines } from "./metrics.ts";

type Rules = NonNullable<NonNullable<HorizontalPodAutoscaler["spec"]>["behavior"]>["scaleUp"];

export default function AutoscalerPanel({ address: { namespace }, object }: ObjectProps) {
  const autoscaler = object as HorizontalPodAutoscaler;
  const { spec, status } = autoscaler;
  if (!spec) return null;
  const { apiVersion, kind, name } = spec.scaleTargetRef;
  const metrics = metricLines(autoscaler);
  return (
    <>
      <Section title="Scaling">
        <Facts
          facts={[
            [
              "Scales",
              <ReferenceLink
                key="target"
                to={{ group: groupOf(apiVersion), kind, name, namespace }}
              >{`${kind}/${name}`}</ReferenceLink>,
            ],
            ["Range", `${spec.minReplicas ?? 1} to ${spec.maxReplicas} replicas`],
            ["Now", `${status?.currentReplicas ?? 0} current, ${status?.desiredReplicas ?? 0} desired`],
            ["Last scaled", status?.lastScaleTime ? <Ago time={status.lastScaleTime} /> : "Never"],
          ]}
        />
      </Section>
      <Section title="Metrics" count={metrics.length}>
        <Table headings={["Metric", "Of", "Current", "Target"]}>
          {metrics.map((metric, index) => (
            <TableRow
              key={index}
              cells={[metric.name, metric.source, metric.current ?? <HealthLabel health="unknown" />, metric.target]}
            />
          ))}
        </Table>
      </Section>
      {spec.behavior && (
        <Section title="Behaviour">
          <Table headings={["Direction", "At most", "Takes", "Stabilization", "Tolerance"]}>
            <TableRow cells={["Up", ...ruleCells(spec.behavior.scaleUp)]} />
            <TableRow cells={["Down", ...ruleCells(spec.behavior.scaleDown)]} />
          </Table>
        </Section>
      )}
    </>
  );
}

const CHOICES: Record<string, string> = {
  Max: "The largest change",
  Min: "The smallest change",
  Disabled: "None: disabled",
};

function ruleCells({
  policies = [],
  selectPolicy = "Max",
  stabilizationWindowSeconds,
  tolerance,
}: Rules = {}): ReactNode[] {
  const limits = policies.map(({ type, value, periodSeconds }) => {
    const unit = type === "Percent" ? "%" : value === 1 ? " pod" : " pods";
    return `${value}${unit} in ${periodSeconds}s`;
  });
  return [
    limits.join(", "),
    CHOICES[selectPolicy] ?? selectPolicy,
    seconds(stabilizationWindowSeconds) ?? "Default",
    tolerance ?? "Default",
  ];
}
