import type { ListPage, ListQuery, ListRow } from "../../contract/list.ts";
import { GO_BETWEEN, isWorkload, type WorkloadResource } from "../../model/workloads/facts.ts";
import { useAccess } from "../api/use-access.ts";
import { useLiveList } from "../api/use-live.ts";
import type { ObjectProps } from "../kinds/kind-view.ts";
import { CellText } from "../list/cells.tsx";
import { ReferenceLink } from "../navigation/links.tsx";
import { useFolding } from "../ui/folding.tsx";
import { HealthLabel } from "../ui/health.tsx";
import { Section, SectionNote } from "../ui/page.tsx";
import { ReadingNote } from "../ui/reading-note.tsx";

const MAX_EVENTS = 50;
const EVENTS_AT_FIRST = 10;

export function EventsPanel(props: ObjectProps) {
  const { resource } = props.kind;
  return isWorkload(resource) ? <WorkloadEvents {...props} resource={resource} /> : <Events {...props} />;
}

/** With its pods' events, for a user who may tell which pods those are. */
function WorkloadEvents({ resource, ...props }: ObjectProps & { resource: WorkloadResource }) {
  const { namespace } = props.address;
  const answers = [
    useAccess({ verb: "list", resource: "pods", namespace }),
    useAccess({ verb: "list", resource: GO_BETWEEN[resource] ?? "pods", namespace }),
  ];
  const refused = answers.some((answer) => answer?.allowed === false);
  const controlledBy = refused ? undefined : { resource, uid: props.object.metadata.uid ?? "" };
  return (
    <Events
      {...props}
      controlledBy={controlledBy}
      aside={refused ? "Its own only: its pods could not be listed" : "Its own and its pods'"}
    />
  );
}

function Events({
  kind,
  address: { namespace, name },
  object,
  controlledBy,
  aside,
}: ObjectProps & Pick<ListQuery, "controlledBy"> & { aside?: string }) {
  const uid = object.metadata.uid ?? "";
  const subject = { group: kind.group, kind: kind.kind, namespace: namespace ?? "", name, uid };
  const { data: page, problem } = useLiveList({
    resource: "events",
    namespaces: namespace ? [namespace] : undefined,
    ...(controlledBy ? { controlledBy } : { subject }),
    sort: "Last Seen",
    order: "asc",
    limit: MAX_EVENTS,
  });
  const [shown, button] = useFolding(page?.rows ?? [], EVENTS_AT_FIRST);
  return (
    <Section title="Events" count={page?.total || undefined} aside={aside}>
      {page && page.total > 0 && (
        <ul className="rows records">
          {shown.map((row) => (
            <EventLine
              key={row.uid}
              row={row}
              columns={page.columns}
              namesSubject={!!controlledBy && row.subject?.uid !== uid}
            />
          ))}
        </ul>
      )}
      {button}
      {page && page.total > MAX_EVENTS && shown.length === MAX_EVENTS && (
        <SectionNote>These are the newest {MAX_EVENTS}.</SectionNote>
      )}
      <ReadingNote data={page} problem={problem} none={page?.total === 0 && "No recent events."} />
    </Section>
  );
}

function EventLine({
  row,
  columns,
  namesSubject,
}: {
  row: ListRow;
  columns: ListPage["columns"];
  namesSubject: boolean;
}) {
  const cell = (name: string) => row.cells[columns.findIndex((column) => column.name === name)];
  const [reason, count, source] = [cell("Reason"), Number(cell("Count")), cell("Source")];
  return (
    <li>
      <span className="record-title">
        {cell("Type") === "Warning" && typeof reason === "string" ? (
          <HealthLabel health="failing" text={reason} title={`Warning: ${reason}`} />
        ) : (
          <CellText cell={reason} />
        )}
        {count > 1 && <span className="count">×{count}</span>}
      </span>
      <span className="record-text" title={typeof source === "string" && source ? `From ${source}` : undefined}>
        <span>
          <CellText cell={cell("Message")} />{" "}
          {namesSubject && row.subject && <ReferenceLink to={row.subject} className="record-subject" />}
        </span>
      </span>
      <span className="record-time">
        <CellText cell={cell("Last Seen")} /> ago
      </span>
    </li>
  );
}
