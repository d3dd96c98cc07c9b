import { useState, type ReactNode } from "react";
import type { RowGroup } from "../../contract/inspection.ts";
import type { ListPage, ListQuery } from "../../contract/list.ts";
import type { Problem } from "../../model/errors.ts";
import { useLiveList } from "../api/use-live.ts";
import { useCluster } from "../cluster/cluster-context.ts";
import { RowCells } from "../list/cells.tsx";
import { tableColumns } from "../list/columns.ts";
import { useFolding } from "../ui/folding.tsx";
import { Section, SectionNote } from "../ui/page.tsx";
import { ReadingNote } from "../ui/reading-note.tsx";
import { Table } from "../ui/table.tsx";

const ROWS_AT_FIRST = 10;
const MORE_ROWS = 50;
/** The largest window that the server gives. */
const MAX_ROWS = 500;

interface RowTableProps extends Pick<ListPage, "columns" | "rows"> {
  resource: string;
  showNamespace?: boolean;
}

/** Some rows of a kind, with the columns of its list. */
export function RowTable({ resource, columns: served, rows, showNamespace = false }: RowTableProps) {
  const kind = useCluster().kinds.byResource(resource);
  if (!kind || rows.length === 0) return null;
  const columns = tableColumns(served, { wide: false, namespace: showNamespace && kind.namespaced });
  return (
    <Table headings={columns.map(({ name }) => name)}>
      {rows.map((row) => (
        <tr key={row.uid}>
          <RowCells kind={kind} columns={columns} row={row} />
        </tr>
      ))}
    </Table>
  );
}

interface RelatedListProps {
  query: Omit<ListQuery, "limit">;
  none: string;
}

/** The content of a section: a live list, the least healthy first unless the query says otherwise. */
export function RelatedList({ query, none }: RelatedListProps) {
  const [limit, setLimit] = useState(ROWS_AT_FIRST);
  const { data: page, problem } = useLiveList({ sort: "Health", ...query, limit });
  const left = page ? page.total - page.rows.length : 0;
  return (
    <>
      {page && <RowTable resource={query.resource} columns={page.columns} rows={page.rows} />}
      {left > 0 && limit < MAX_ROWS && (
        <button className="show-more" onClick={() => setLimit(Math.min(MAX_ROWS, limit + MORE_ROWS))}>
          Show {left > MORE_ROWS ? `${MORE_ROWS} of ${left.toLocaleString("en")}` : left} more
        </button>
      )}
      {left > 0 && limit === MAX_ROWS && <SectionNote>{left.toLocaleString("en")} more are not shown.</SectionNote>}
      <ReadingNote data={page} problem={problem} none={page?.total === 0 && none} />
    </>
  );
}

interface RowGroupSectionProps {
  title: string;
  resource: string;
  group: RowGroup | undefined;
  problem: Problem | undefined;
  none: string;
  aside?: ReactNode;
}

export function RowGroupSection({ title, resource, group, problem, none, aside }: RowGroupSectionProps) {
  const [shown, button] = useFolding(group?.rows ?? [], ROWS_AT_FIRST);
  return (
    <Section title={title} count={group?.total || undefined} aside={aside}>
      {group && <RowTable resource={resource} columns={group.columns} rows={shown} />}
      {button}
      {group && group.total > group.rows.length && (
        <SectionNote>These are the {group.rows.length} least healthy.</SectionNote>
      )}
      <ReadingNote data={group} problem={problem} none={group?.total === 0 && none} />
    </Section>
  );
}
