import { NativeSelect, TextInput } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconPlus } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { postJson } from "../api/http.ts";
import { useAccess } from "../api/use-access.ts";
import { useCluster } from "../cluster/cluster-context.ts";
import { useClusterName } from "../navigation/use-search.ts";
import { Confirmation, DialogFrame, Place } from "../operations/dialog.tsx";
import { ActionButton } from "../ui/controls.tsx";
import { namespaceFault } from "./draft.ts";
import { OutsideForm } from "./outside-form.tsx";

export interface NamespaceChoice {
  namespace: string;
  onNamespace: (namespace: string) => void;
}

/** A list to choose from, or a text field for a user who may not list namespaces. */
export function NamespaceField({ namespace, onNamespace }: NamespaceChoice) {
  const { names, complete } = useCluster().namespaces;
  const access = useAccess({ verb: "create", resource: "namespaces" });
  const [creating, { open, close }] = useDisclosure();
  const common = {
    label: "Namespace",
    value: namespace,
    error: namespaceFault(namespace),
    onChange: (event: { currentTarget: { value: string } }) => onNamespace(event.currentTarget.value),
  };
  return (
    <div className="deploy-with-button">
      {complete ? (
        <NativeSelect data={[...new Set([...names, namespace])].sort()} {...common} />
      ) : (
        <TextInput maxLength={63} {...common} />
      )}
      <ActionButton icon={IconPlus} access={access} onClick={open}>
        New namespace
      </ActionButton>
      {creating && (
        <OutsideForm>
          <DialogFrame onClose={close}>
            <NewNamespace onCreated={onNamespace} onClose={close} />
          </DialogFrame>
        </OutsideForm>
      )}
    </div>
  );
}

function NewNamespace({ onCreated, onClose }: { onCreated: (name: string) => void; onClose: () => void }) {
  const cluster = useClusterName();
  const [name, setName] = useState("");
  const fault = namespaceFault(name);
  const creation = useMutation({
    mutationFn: () => postJson<{ name: string }>("/api/v1/namespace", { cluster }, { name }),
    onSuccess(created) {
      onCreated(created.name);
      onClose();
    },
  });
  return (
    <Confirmation
      title="New namespace"
      confirm="Create namespace"
      disabled={fault !== undefined}
      state={creation}
      onConfirm={() => creation.mutate()}
      onClose={onClose}
    >
      <p>
        It is created at once, in <Place />.
      </p>
      <TextInput
        data-autofocus
        label="Namespace name"
        value={name}
        error={name && fault}
        onChange={(event) => setName(event.currentTarget.value.trim())}
      />
    </Confirmation>
  );
}
