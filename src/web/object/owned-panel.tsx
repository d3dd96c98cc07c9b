import "../list/table.css";
import type { OwnedObjects } from "../../contract/object.ts";
import { useLive } from "../api/use-live.ts";
import { useCluster } from "../cluster/cluster-context.ts";
import type { ObjectProps } from "../kinds/kind-view.ts";
import { RowCells } from "../list/cells.tsx";
import { tableColumns } from "../list/columns.ts";
import { nameList } from "../ui/name-list.ts";
import { Section, SectionNote } from "../ui/page.tsx";

export function OwnedPanel({ kind, address, object }: ObjectProps) {
  const { kinds } = useCluster();
  const { data: owned, problem } = useLive("owned", { ...address, uid: object.metadata.uid ?? "" });
  const labels = (resources: string[]) => nameList(resources.map((resource) => kinds.label(resource)));
  const skipped = owned?.skipped.map(({ resource }) => resource) ?? [];
  if (!problem && !owned?.groups.length && skipped.length === 0) return null;

  return (
    <>
      {owned?.groups.map((group) => (
        <OwnedGroup key={group.resource} group={group} showNamespace={!kind.namespaced} />
      ))}
      <p className="footnote">
        {owned && owned.searched.length > 0 && `Owned objects were looked for among ${labels(owned.searched)}. `}
        {owned && !owned.synced && "More may be on their way. "}
        {skipped.length > 0 && `${labels(skipped)} could not be read, so any that this owns are not shown. `}
        {problem && `Owned objects could not be read: ${problem.message}`}
      </p>
    </>
  );
}

function OwnedGroup({ group, showNamespace }: { group: OwnedObjects["groups"][number]; showNamespace: boolean }) {
  const { kinds } = useCluster();
  const kind = kinds.byResource(group.resource);
  if (!kind) return null;
  const columns = tableColumns(group.columns, { wide: false, namespace: showNamespace && kind.namespaced });
  return (
    <Section title={`Owned ${kinds.label(group.resource)}`} count={group.total}>
      <div className="table-scroller">
        <table className="table">
          <thead>
            <tr>
              {columns.map((column) => (
                <th key={column.key} scope="col">
                  {column.name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {group.rows.map((row) => (
              <tr key={row.uid}>
                <RowCells kind={kind} columns={columns} row={row} />
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {group.total > group.rows.length && <SectionNote>These are the {group.rows.length} least healthy.</SectionNote>}
    </Section>
  );
}
