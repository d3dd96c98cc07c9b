import "./overview.css";
import { useState } from "react";
import type { Overview } from "../../contract/overview.ts";
import { useLive } from "../api/use-live.ts";
import { useCluster } from "../cluster/cluster-context.ts";
import { CellText } from "../list/cells.tsx";
import { ListLink, ObjectLink, ReferenceLink } from "../navigation/links.tsx";
import { useNamespaces } from "../navigation/use-search.ts";
import { Elapsed } from "../ui/elapsed.tsx";
import { HealthLabel } from "../ui/health.tsx";
import { LongName } from "../ui/long-name.tsx";
import { nameList } from "../ui/name-list.ts";
import { FreshnessLabel, Page, PageBody, Section, SectionNote } from "../ui/page.tsx";
import { Loading, Notice, ProblemState, StaleNotice } from "../ui/states.tsx";
import { Counts, Skipped } from "./counts.tsx";
import { NamespacePrompt } from "./namespace-prompt.tsx";

/** More would push the counts off the first screen. */
const UNHEALTHY_AT_FIRST = 8;

export function OverviewPage() {
  const cluster = useCluster();
  const namespaces = useNamespaces();
  const { data: overview, problem } = useLive("overview", { namespaces });
  const freshness = problem || cluster.problem ? "stale" : overview?.freshness;
  return (
    <Page
      title="Overview"
      details={cluster.info && <span className="muted">Kubernetes {cluster.info.kubernetesVersion}</span>}
      actions={overview && !isRefusedEverywhere(overview) && freshness && <FreshnessLabel freshness={freshness} />}
    >
      {overview && isRefusedEverywhere(overview) ? (
        <NamespacePrompt />
      ) : overview ? (
        <>
          <StaleNotice problem={problem ?? overview.problem} />
          {overview.unread.length > 0 && (
            <Notice tone="warning">
              <strong>This is partial.</strong> You may not list{" "}
              {nameList(
                [...new Set(overview.unread.flatMap(({ resources }) => resources))].map((resource) =>
                  cluster.kinds.label(resource),
                ),
              )}{" "}
              in {nameList(overview.unread.map(({ namespace }) => namespace))}.
            </Notice>
          )}
          {overview.visibleNamespaces && overview.visibleNamespaces.length > 0 && !namespaces && (
            <Notice>You may not list across the cluster. This covers {nameList(overview.visibleNamespaces)}.</Notice>
          )}
          <PageBody>
            <Unhealthy overview={overview} />
            {overview.counts.length > 0 && <Counts counts={overview.counts} />}
            <Warnings overview={overview} />
            {overview.skipped.length > 0 && <Skipped skipped={overview.skipped} />}
          </PageBody>
        </>
      ) : problem ? (
        <ProblemState problem={problem} what="the overview" />
      ) : (
        <Loading />
      )}
    </Page>
  );
}

function isRefusedEverywhere({ counts, skipped }: Overview): boolean {
  return counts.length === 0 && skipped.every(({ problem }) => problem.code === 403);
}

function Unhealthy({ overview }: { overview: Overview }) {
  const { kinds } = useCluster();
  const [expanded, setExpanded] = useState(false);
  const { unhealthy, unhealthyTotal } = overview;
  const shown = expanded ? unhealthy : unhealthy.slice(0, UNHEALTHY_AT_FIRST);
  return (
    <Section title="Needs attention" count={unhealthyTotal || undefined}>
      {shown.length === 0 ? (
        <SectionNote>
          <NothingUnhealthy overview={overview} />
        </SectionNote>
      ) : (
        <ul className="rows findings">
          {shown.map(({ resource, namespace, name, uid, health, reason, message, createdMs }) => (
            <li key={uid}>
              <HealthLabel health={health} text={reason} title={reason} />
              <ObjectLink resource={resource} namespace={namespace} name={name} className="truncate" title={name}>
                <Subject kind={kinds.byResource(resource)?.kind ?? resource} namespace={namespace} name={name} />
              </ObjectLink>
              <span className="finding-message" title={message}>
                {message}
              </span>
              <span className="finding-time" title="Age">
                <Elapsed sinceMs={createdMs} />
              </span>
            </li>
          ))}
        </ul>
      )}
      {shown.length < unhealthy.length ? (
        <button className="show-more" onClick={() => setExpanded(true)}>
          Show {unhealthy.length - shown.length} more
        </button>
      ) : (
        shown.length < unhealthyTotal && (
          <SectionNote>
            {(unhealthyTotal - shown.length).toLocaleString("en")} more: the counts below lead to them all.
          </SectionNote>
        )
      )}
    </Section>
  );
}

function NothingUnhealthy({ overview: { freshness, counts, skipped, unread } }: { overview: Overview }) {
  if (freshness === "loading") return "Still reading the cluster…";
  if (counts.length === 0) return "Nothing could be looked at. The reasons are below.";
  if (freshness === "stale") return "Nothing was unhealthy when the cluster last answered.";
  return (
    <HealthLabel
      health="ok"
      text={
        skipped.length + unread.length > 0 ? "All that could be seen is healthy" : "All workloads and nodes are healthy"
      }
    />
  );
}

function Subject({ kind, namespace, name }: { kind: string; namespace: string; name: string }) {
  return (
    <>
      <span className="finding-name">
        <LongName name={name} />
      </span>{" "}
      <span className="finding-place">
        {kind}
        {namespace && ` in ${namespace}`}
      </span>
    </>
  );
}

function Warnings({ overview: { warnings, skipped, freshness } }: { overview: Overview }) {
  const unread = skipped.some(({ resource }) => resource === "events");
  const none = unread
    ? "Events could not be read."
    : freshness === "loading"
      ? "Still reading the cluster…"
      : freshness === "stale"
        ? "There were none when the cluster last answered."
        : "No recent warnings.";
  return (
    <Section
      title="Recent warnings"
      aside={
        <ListLink resource="events" className="link">
          All events
        </ListLink>
      }
    >
      {warnings.length === 0 ? (
        <SectionNote>{none}</SectionNote>
      ) : (
        <ul className="rows findings">
          {warnings.map(({ uid, reason, message, count, lastSeen, subject }) => (
            <li key={uid}>
              <span className="truncate">
                {reason} {count > 1 && <span className="count">×{count}</span>}
              </span>
              <ReferenceLink to={subject} className="truncate" title={subject.name}>
                <Subject {...subject} />
              </ReferenceLink>
              <span className="finding-message" title={message}>
                {message}
              </span>
              <span className="finding-time">
                <CellText cell={lastSeen} />
              </span>
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}
