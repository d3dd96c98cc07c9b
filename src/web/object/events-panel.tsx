import type { ListPage, ListRow } from "../../contract/list.ts";
import { useLiveList } from "../api/use-live.ts";
import type { ObjectProps } from "../kinds/kind-view.ts";
import { CellText } from "../list/cells.tsx";
import { HealthLabel } from "../ui/health.tsx";
import { Section, SectionNote } from "../ui/page.tsx";

const MAX_EVENTS = 50;

export function EventsPanel({ kind, address: { namespace, name }, object }: ObjectProps) {
  const { data: page, problem } = useLiveList({
    resource: "events",
    namespaces: namespace ? [namespace] : undefined,
    subject: { group: kind.group, kind: kind.kind, namespace: namespace ?? "", name, uid: object.metadata.uid ?? "" },
    sort: "Last Seen",
    order: "asc",
    limit: MAX_EVENTS,
  });
  return (
    <Section title="Events" count={page?.total || undefined}>
      {problem && (
        <SectionNote>
          {page?.total ? "These may be out of date" : "Events could not be read"}: {problem.message}
        </SectionNote>
      )}
      {page && page.total > 0 ? (
        <ul className="rows records">
          {page.rows.map((row) => (
            <EventLine key={row.uid} row={row} columns={page.columns} />
          ))}
        </ul>
      ) : (
        !problem && <SectionNote>{page && page.freshness !== "loading" ? "No recent events." : "Loading…"}</SectionNote>
      )}
      {page && page.total > MAX_EVENTS && <SectionNote>These are the newest {MAX_EVENTS}.</SectionNote>}
    </Section>
  );
}

function EventLine({ row, columns }: { row: ListRow; columns: ListPage["columns"] }) {
  const cell = (name: string) => row.cells[columns.findIndex((column) => column.name === name)];
  const [reason, count] = [cell("Reason"), Number(cell("Count"))];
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
      <span className="record-text">
        <CellText cell={cell("Message")} />
      </span>
      <span className="record-time">
        <CellText cell={cell("Last Seen")} /> ago
      </span>
    </li>
  );
}
