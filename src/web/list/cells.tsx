import type { ListRow } from "../../contract/list.ts";
import type { Cell } from "../../model/cell.ts";
import type { Kind } from "../../model/kind.ts";
import { useCluster } from "../cluster/cluster-context.ts";
import { viewOf } from "../kinds/registry.ts";
import { UsageCell } from "../metrics/usage-cell.tsx";
import { ObjectLink, ReferenceLink } from "../navigation/links.tsx";
import { Elapsed } from "../ui/elapsed.tsx";
import { HealthLabel } from "../ui/health.tsx";
import { LongName } from "../ui/long-name.tsx";
import { healthText, type TableColumn } from "./columns.ts";

const PLACEHOLDER = /^<(none|unset|unknown|pending)>$/;

export function CellText({ cell = "" }: { cell: Cell | undefined }) {
  if (typeof cell !== "string") return <Elapsed {...cell} />;
  return PLACEHOLDER.test(cell) ? <span className="muted">{cell}</span> : cell;
}

interface LinkedCellProps {
  kind: Kind;
  column: string;
  cell: Cell | undefined;
  namespace: string | undefined;
  tabIndex?: number;
}

/** A cell, as a link if the kind's view says that its column names an object. */
export function LinkedCell({ kind, column, cell, namespace, tabIndex }: LinkedCellProps) {
  const { kinds } = useCluster();
  const target = kinds.byResource(viewOf(kind).columnLinks[column] ?? "");
  if (!target || typeof cell !== "string" || !cell || PLACEHOLDER.test(cell)) return <CellText cell={cell} />;
  const [name = cell, itsNamespace = namespace] = cell.split("/").reverse();
  return (
    <ObjectLink
      resource={target.resource}
      namespace={target.namespaced ? itsNamespace : undefined}
      name={name}
      tabIndex={tabIndex}
    >
      {cell}
    </ObjectLink>
  );
}

interface RowCellsProps {
  kind: Kind;
  columns: TableColumn[];
  row: ListRow;
  /** -1 in a table that is one stop for Tab and is walked with the arrows. */
  tabIndex?: number;
}

export function RowCells({ kind, columns, row, tabIndex }: RowCellsProps) {
  const { name, namespace, subject } = row;

  function content(column: TableColumn, cell: Cell | undefined) {
    if (column.shows === "health") {
      const title = [row.reason, row.message].filter(Boolean).join(": ");
      return <HealthLabel health={row.health} text={healthText(row)} title={title} />;
    }
    if (column.shows === "namespace") return <ObjectLink resource="namespaces" name={namespace} tabIndex={tabIndex} />;
    if (column.shows === "name") {
      return (
        <ObjectLink resource={kind.resource} namespace={namespace} name={name} tabIndex={tabIndex} aria-label={name}>
          <LongName name={name} />
        </ObjectLink>
      );
    }
    if (column.measure && typeof cell === "string") {
      return <UsageCell measure={column.measure} text={cell} usage={row.usage} description={column.description} />;
    }
    if (subject && column.shows === "subject") {
      return (
        <ReferenceLink to={subject} tabIndex={tabIndex}>
          <CellText cell={cell} />
        </ReferenceLink>
      );
    }
    if (subject && cell === "Warning") return <HealthLabel health="failing" text={cell} />;
    return <LinkedCell kind={kind} column={column.name} cell={cell} namespace={namespace} tabIndex={tabIndex} />;
  }

  return columns.map((column) => {
    const cell = row.cells[column.index];
    const mayBeCut = typeof cell === "string" && cell.length > 30;
    return (
      <td key={column.key} data-shows={column.shows} title={mayBeCut ? cell : undefined}>
        {content(column, cell)}
      </td>
    );
  });
}
