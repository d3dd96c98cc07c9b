import "../../list/table.css";
import "../operations.css";
import type { ReactNode } from "react";
import type { Revision } from "../../../contract/operations.ts";
import type { ObjectProps } from "../../kinds/kind-view.ts";
import { ObjectLink } from "../../navigation/links.tsx";
import { Ago } from "../../ui/elapsed.tsx";

interface RevisionsTableProps extends Pick<ObjectProps, "kind" | "address"> {
  revisions: Revision[];
  /** Follows a revision's number. */
  tag: (revision: Revision) => string;
  /** More columns: the heading, and a row's cell. */
  extra?: [heading: string, cell: (revision: Revision) => ReactNode][];
}

export function RevisionsTable({ kind, address, revisions, tag, extra = [] }: RevisionsTableProps) {
  const ofDeployment = kind.kind === "Deployment";
  const resource = ofDeployment ? "replicasets.apps" : "controllerrevisions.apps";
  const columns: typeof extra = [
    [
      "Revision",
      (kept) => (
        <>
          {kept.revision || "None"}{" "}
          {tag(kept) && (
            <span className="revision-tag" data-current={kept.current}>
              {tag(kept)}
            </span>
          )}
        </>
      ),
    ],
    [
      ofDeployment ? "Replica set" : "Name",
      ({ name }) => <ObjectLink resource={resource} namespace={address.namespace} name={name} />,
    ],
    [
      "Images",
      ({ images }) => (
        <span className="mono" title={images.join("\n")}>
          {images.join(", ")}
        </span>
      ),
    ],
    ["Created", ({ created }) => <Ago time={created} />],
    ...extra,
  ];
  if (ofDeployment) columns.splice(2, 0, ["Ready", ({ pods }) => `${pods?.ready}/${pods?.desired}`]);

  return (
    <div className="table-scroller">
      <table className="table revisions">
        <thead>
          <tr>
            {columns.map(([heading]) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {revisions.map((revision) => (
            <tr key={revision.name}>
              {columns.map(([heading, cell]) => (
                <td key={heading}>{cell(revision)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
