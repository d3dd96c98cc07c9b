import type { ReactNode } from "react";
import { useCluster } from "../cluster/cluster-context.ts";
import { ObjectLink } from "../navigation/links.tsx";
import { lines } from "../ui/folding.tsx";
import type { Field } from "./fields.ts";

function Reference({ resource, namespace, name }: { resource: string; namespace?: string; name: string }) {
  const kind = useCluster().kinds.byResource(resource);
  if (!kind || (kind.namespaced && !namespace)) return name;
  return (
    <ObjectLink resource={resource} namespace={kind.namespaced ? namespace : undefined} name={name} className="link" />
  );
}

/** A link to the object that an optional field names. Undefined without a name, so that the fact is left out. */
export function linkTo(resource: string, name: string | undefined, namespace?: string): ReactNode {
  return name ? <Reference resource={resource} namespace={namespace} name={name} /> : undefined;
}

export function fieldValue({ text, link }: Field): ReactNode {
  return link ? <Reference {...link} /> : text;
}

export function fieldLines(fields: Field[]): ReactNode {
  return lines(
    fields.map((field) => (
      <>
        <span className="muted">{field.path}</span> {fieldValue(field)}
      </>
    )),
  );
}
