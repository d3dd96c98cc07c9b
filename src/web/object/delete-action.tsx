import { Button, Group, Modal, NativeSelect, Stack } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconTrash } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { objectPath, request } from "../api/http.ts";
import { useAccess } from "../api/use-access.ts";
import type { ObjectProps } from "../kinds/kind-view.ts";
import { useClusterName } from "../navigation/use-search.ts";
import { ActionButton, CopyButton } from "../ui/controls.tsx";
import { kubectlCommand } from "./kubectl-command.ts";

const PROPAGATIONS = [
  { value: "Background", label: "Delete them afterwards" },
  { value: "Foreground", label: "Delete them first" },
  { value: "Orphan", label: "Keep them" },
];

const ALSO_DELETED: Record<string, string> = {
  namespaces: "Everything in the namespace goes with it.",
  "customresourcedefinitions.apiextensions.k8s.io": "Every object of this kind goes with it, in all namespaces.",
};

export function DeleteAction(props: ObjectProps) {
  const access = useAccess({ verb: "delete", ...props.address });
  const [opened, { open, close }] = useDisclosure();
  return (
    <>
      <ActionButton icon={IconTrash} access={access} onClick={open}>
        Delete
      </ActionButton>
      <Modal.Root
        opened={opened}
        onClose={close}
        size={600}
        yOffset="14vh"
        radius={10}
        transitionProps={{ duration: 0 }}
      >
        <Modal.Overlay opacity={0.7} />
        <Modal.Content>
          <Modal.Body p="lg">
            <Confirmation {...props} onClose={close} />
          </Modal.Body>
        </Modal.Content>
      </Modal.Root>
    </>
  );
}

function Confirmation({ kind, address, object, onClose }: ObjectProps & { onClose: () => void }) {
  const cluster = useClusterName();
  const { name, namespace } = address;
  const [propagation, setPropagation] = useState("Background");
  const flags = propagation === "Background" ? [] : [`--cascade=${propagation.toLowerCase()}`];
  const command = kubectlCommand("delete", address, cluster, flags);
  const deletion = useMutation({
    // With the uid, a namesake that replaced the object meanwhile is left alone.
    mutationFn: () =>
      request("DELETE", objectPath(address), { cluster, namespace, uid: object.metadata.uid, propagation }),
    onSuccess: onClose,
  });

  return (
    <Stack gap={14} className="confirmation">
      <Modal.Title fz={15} fw={600}>
        Delete this {kind.kind}?
      </Modal.Title>
      <p>
        <strong>{name}</strong> will be deleted from{" "}
        {namespace && (
          <>
            the namespace <strong>{namespace}</strong> of{" "}
          </>
        )}
        the cluster <strong>{cluster}</strong>. {ALSO_DELETED[kind.resource]} This cannot be undone.
      </p>
      <NativeSelect
        label="Objects that it owns"
        data={PROPAGATIONS}
        value={propagation}
        onChange={(event) => setPropagation(event.currentTarget.value)}
      />
      <div className="command">
        <code>{command}</code>
        <CopyButton text={command} label="Copy the command" />
      </div>
      {deletion.error && <p role="alert">It was not deleted: {deletion.error.message}</p>}
      <Group justify="flex-end" gap={8}>
        <Button data-autofocus onClick={onClose}>
          Cancel
        </Button>
        <Button variant="filled" color="red" loading={deletion.isPending} onClick={() => deletion.mutate()}>
          Delete
        </Button>
      </Group>
    </Stack>
  );
}
