import { NativeSelect } from "@mantine/core";
import type { DeleteOptions } from "../../../contract/object.ts";

export type Propagation = NonNullable<DeleteOptions["propagation"]>;

const PROPAGATIONS: { value: Propagation; label: string }[] = [
  { value: "Background", label: "Delete them afterwards" },
  { value: "Foreground", label: "Delete them first" },
  { value: "Orphan", label: "Keep them" },
];

/** What goes too, whatever the propagation. */
export const ALSO_DELETED: Record<string, string> = {
  namespaces: "Everything in a namespace goes with it.",
  "customresourcedefinitions.apiextensions.k8s.io":
    "Every object of a kind goes with its definition, in all namespaces.",
};

export function cascadeFlags(propagation: Propagation): string[] {
  return propagation === "Background" ? [] : [`--cascade=${propagation.toLowerCase()}`];
}

interface PropagationSelectProps {
  label: string;
  value: Propagation;
  onChange: (value: Propagation) => void;
}

export function PropagationSelect({ label, value, onChange }: PropagationSelectProps) {
  return (
    <NativeSelect
      label={label}
      data={PROPAGATIONS}
      value={value}
      onChange={(event) => onChange(event.currentTarget.value as Propagation)}
    />
  );
}
