import { IconPlugConnected } from "@tabler/icons-react";
import { lazy, useState } from "react";
import type { Pod, Service } from "../../model/object.ts";
import { tcpPortsOfService } from "../../model/ports.ts";
import type { ObjectProps } from "../kinds/kind-view.ts";
import { DialogFrame } from "../operations/dialog.tsx";
import { useStreamAccess } from "../terminal/use-stream-access.ts";
import { ActionButton } from "../ui/controls.tsx";

const ForwardDialog = lazy(() => import("./forward-dialog.tsx"));

export default function ForwardAction(props: ObjectProps) {
  const { resource, namespace, name } = props.address;
  const access = useStreamAccess("portforward", { namespace, name: resource === "pods" ? name : undefined });
  const reason = resource === "pods" ? podObstacle(props.object as Pod) : serviceObstacle(props.object as Service);
  const [opened, setOpened] = useState(false);
  const close = () => setOpened(false);
  return (
    <>
      <ActionButton
        icon={IconPlugConnected}
        access={access?.allowed && reason ? { allowed: false, reason } : access}
        onClick={() => setOpened(true)}
      >
        Forward a port
      </ActionButton>
      {opened && (
        <DialogFrame onClose={close}>
          <ForwardDialog {...props} onClose={close} />
        </DialogFrame>
      )}
    </>
  );
}

function podObstacle({ status }: Pod): string | undefined {
  return status?.phase === "Running" ? undefined : "The pod is not running.";
}

function serviceObstacle(service: Service): string | undefined {
  if (Object.keys(service.spec?.selector ?? {}).length === 0) return "This Service selects no pods.";
  return tcpPortsOfService(service).length === 0 ? "Only TCP ports can be forwarded." : undefined;
}
