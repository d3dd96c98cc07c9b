import type { PodWarning, WorkloadSummary } from "../../../contract/inspection.ts";
import type { CronJob } from "../../../model/object.ts";
import type { WorkloadResource } from "../../../model/workloads/facts.ts";
import { useLive } from "../../api/use-live.ts";
import { ReferenceLink } from "../../navigation/links.tsx";
import { RelatedList, RowGroupSection } from "../../object/related-rows.tsx";
import { Elapsed } from "../../ui/elapsed.tsx";
import { HealthLabel } from "../../ui/health.tsx";
import { Facts, Section, SectionNote } from "../../ui/page.tsx";
import { PodStateBar, PodStateLabels, podTotal } from "../../workloads/pod-states.tsx";
import type { ObjectProps } from "../kind-view.ts";
import { scheduleFacts, workloadFacts } from "./facts.tsx";
import { podTemplateOf } from "./template.ts";

/** What a workload runs, and what sends it traffic. */
export default function MembersPanel({ kind, address: { namespace = "" }, object }: ObjectProps) {
  const resource = kind.resource as WorkloadResource;
  const controlledBy = { resource, uid: object.metadata.uid ?? "" };
  const templateLabels = podTemplateOf(resource, object)?.metadata?.labels ?? {};
  const { data: summary, problem } = useLive("workloadSummary", { ...controlledBy, namespace, templateLabels });
  const states = summary?.pods.value?.states;
  const total = states ? podTotal(states) : 0;
  const members = { namespaces: [namespace], controlledBy };
  const facts = workloadFacts(resource, object);
  const isBatch = kind.group === "batch";

  return (
    <>
      {resource === "cronjobs.batch" && (
        <>
          <Section title="Schedule">
            <Facts facts={scheduleFacts(object as CronJob)} />
          </Section>
          <Section title="Jobs">
            <RelatedList
              query={{ resource: "jobs.batch", ...members, sort: "Age" }}
              none="No Job has run, or none is kept."
            />
          </Section>
        </>
      )}
      <Section title="Pods" count={total || undefined}>
        {states && total > 0 && (
          <div className="pod-states">
            <PodStateBar states={states} />
            <PodStateLabels states={states} />
          </div>
        )}
        {summary && <Warnings summary={summary} />}
        <RelatedList query={{ resource: "pods", ...members }} none="No pods." />
      </Section>
      {(!isBatch || Boolean(summary?.services.value?.total)) && (
        <RowGroupSection
          title="Services"
          resource="services"
          group={summary?.services.value}
          problem={problem ?? summary?.services.problem}
          none="No Service selects its pods."
        />
      )}
      {facts.length > 0 && (
        <Section title={isBatch ? "Progress and limits" : "Replicas and updates"}>
          <Facts facts={facts} />
        </Section>
      )}
    </>
  );
}

function Warnings({ summary: { pods, warnings } }: { summary: WorkloadSummary }) {
  const states = pods.value?.states;
  const troubled = states !== undefined && podTotal(states) > states.running + states.succeeded;
  if (warnings.problem)
    return troubled && <SectionNote>Their warnings are not shown. {warnings.problem.message}</SectionNote>;
  if (warnings.value.length === 0) return null;
  return (
    <ul className="rows records" aria-label="Warnings">
      {warnings.value.map((warning) => (
        <Warning key={warning.uid} warning={warning} />
      ))}
    </ul>
  );
}

function Warning({ warning: { reason, message, count, lastSeenMs, subject } }: { warning: PodWarning }) {
  return (
    <li>
      <span className="record-title">
        <HealthLabel health="failing" text={reason} title={reason} />
        {count > 1 && <span className="count">×{count}</span>}
      </span>
      <span className="record-text">
        <span>
          {message} <ReferenceLink to={subject} className="record-subject" />
        </span>
      </span>
      <span className="record-time">
        <Elapsed sinceMs={lastSeenMs} suffix=" ago" />
      </span>
    </li>
  );
}
