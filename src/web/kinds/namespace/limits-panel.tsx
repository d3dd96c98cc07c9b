import { Link } from "@tanstack/react-router";
import type { LimitRange, ResourceQuota } from "../../../model/object.ts";
import { parseQuantity } from "../../../model/quantity.ts";
import { selectorText } from "../../../model/selector.ts";
import { useLive } from "../../api/use-live.ts";
import { useCluster } from "../../cluster/cluster-context.ts";
import { ListLink, toPage } from "../../navigation/links.tsx";
import { Section, SectionNote } from "../../ui/page.tsx";
import { ReadingNote } from "../../ui/reading-note.tsx";
import { Share, Table, TableRow } from "../../ui/table.tsx";
import type { ObjectProps } from "../kind-view.ts";
import { linkTo } from "../references.tsx";

const CONTENTS = [
  "pods",
  "services",
  "ingresses.networking.k8s.io",
  "configmaps",
  "secrets",
  "persistentvolumeclaims",
  "events",
];

/** A namespace's quotas and limit ranges, or one of them by itself. */
export default function LimitsPanel({ kind, address, object }: ObjectProps) {
  if (kind.resource === "namespaces") return <NamespacePanel namespace={address.name} />;
  return kind.resource === "resourcequotas" ? (
    <Section title="Quota">
      <Quota quota={object as ResourceQuota} />
    </Section>
  ) : (
    <Section title="Limits">
      <Limits range={object as LimitRange} />
    </Section>
  );
}

function NamespacePanel({ namespace }: { namespace: string }) {
  const { kinds } = useCluster();
  const { data, problem } = useLive("namespaceLimits", { namespace });
  const [quotas, ranges] = [data?.quotas.value, data?.limitRanges.value];
  const heading = (resource: string, name: string) => (
    <h3 className="card-heading">{linkTo(resource, name, namespace)}</h3>
  );
  return (
    <>
      <Section title="In this namespace">
        <div className="labels">
          <Link {...toPage("/workloads", { namespace })}>Workloads</Link>
          {CONTENTS.map((resource) => (
            <ListLink key={resource} resource={resource} search={{ namespace }}>
              {kinds.label(resource)}
            </ListLink>
          ))}
        </div>
      </Section>
      <Section title="Resource quotas" count={quotas?.length || undefined}>
        {quotas?.map((quota) => (
          <div key={quota.metadata.name}>
            {heading("resourcequotas", quota.metadata.name)}
            <Quota quota={quota} />
          </div>
        ))}
        <ReadingNote
          data={quotas}
          problem={problem ?? data?.quotas.problem}
          none={quotas?.length === 0 && "No quota applies."}
        />
      </Section>
      <Section title="Limit ranges" count={ranges?.length || undefined}>
        {ranges?.map((range) => (
          <div key={range.metadata.name}>
            {heading("limitranges", range.metadata.name)}
            <Limits range={range} />
          </div>
        ))}
        <ReadingNote
          data={ranges}
          problem={problem ?? data?.limitRanges.problem}
          none={ranges?.length === 0 && "No limit range applies."}
        />
      </Section>
    </>
  );
}

function Quota({ quota: { spec, status } }: { quota: ResourceQuota }) {
  const matchExpressions = spec?.scopeSelector?.matchExpressions?.map((scope) => ({ ...scope, key: scope.scopeName }));
  const scopes = [...(spec?.scopes ?? []), selectorText({ matchExpressions })].filter(Boolean);
  return (
    <>
      {scopes.length > 0 && <SectionNote>Only for {scopes.join(", ")}.</SectionNote>}
      <Table headings={["Resource", "Used", "Hard limit"]}>
        {Object.entries(status?.hard ?? spec?.hard ?? {}).map(([resource, hard]) => {
          const used = status?.used?.[resource];
          const [part = 0, whole] = [used ?? "", hard].map(parseQuantity);
          const percent = whole ? Math.floor((part * 100) / whole) : 100;
          return <TableRow key={resource} cells={[resource, used && <Share percent={percent}>{used}</Share>, hard]} />;
        })}
      </Table>
    </>
  );
}

function Limits({ range }: { range: LimitRange }) {
  return (
    <Table headings={["Type", "Resource", "Min", "Max", "Default request", "Default limit", "Max limit ÷ request"]}>
      {range.spec?.limits?.flatMap((limit, index) => {
        // The generated type calls this field `_default`.
        const defaults = (limit as { default?: Record<string, string> }).default;
        const columns = [limit.min, limit.max, limit.defaultRequest, defaults, limit.maxLimitRequestRatio];
        const resources = new Set(columns.flatMap((column) => Object.keys(column ?? {})));
        return [...resources].map((resource) => (
          <TableRow
            key={`${index} ${resource}`}
            cells={[limit.type, resource, ...columns.map((column) => column?.[resource])]}
          />
        ));
      })}
    </Table>
  );
}
