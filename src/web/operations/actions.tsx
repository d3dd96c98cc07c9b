// The buttons and menu items, which are in the first load. Their dialogs are not.
import {
  IconArrowBackUp,
  IconArrowsVertical,
  IconBan,
  IconBox,
  IconCircleCheck,
  IconLogout,
  IconPlayerPause,
  IconPlayerPlay,
  IconRefresh,
} from "@tabler/icons-react";
import { lazy } from "react";
import type { AccessAnswer } from "../../contract/cluster.ts";
import type { CronJob, Deployment, Node } from "../../model/object.ts";
import { useAccess } from "../api/use-access.ts";
import { useLive } from "../api/use-live.ts";
import type { ObjectProps } from "../kinds/kind-view.ts";
import { MenuAction } from "./action-menu.tsx";
import { DialogButton } from "./dialog-button.tsx";
import {
  CordonDialog,
  PauseDialog,
  RestartDialog,
  ResumeDialog,
  SuspendDialog,
  UncordonDialog,
} from "./plain-dialogs.tsx";

const ScaleDialog = lazy(() => import("./scale-dialog.tsx"));
const ImagesDialog = lazy(() => import("./images-dialog.tsx"));
const TriggerDialog = lazy(() => import("./trigger-dialog.tsx"));
const RollbackDialog = lazy(() => import("./revisions/rollback-dialog.tsx"));
const DrainDialog = lazy(() => import("./drain/drain-dialog.tsx"));

const isPaused = ({ kind, object }: ObjectProps) => kind.kind === "Deployment" && (object as Deployment).spec?.paused;

/** A missing right is the first thing to tell, since it outlasts the object's state. */
function unless(obstacle: string | false | undefined, access: AccessAnswer | undefined): AccessAnswer | undefined {
  return access?.allowed && obstacle ? { allowed: false, reason: obstacle } : access;
}

const PAUSED = "The Deployment is paused. Resume it first.";
const DRAINING = "The node is being drained.";

export function useRollbackAccess(props: ObjectProps): AccessAnswer | undefined {
  const { kind, address } = props;
  const resource = kind.kind === "Deployment" ? "replicasets.apps" : "controllerrevisions.apps";
  const access = useAccess({ verb: "patch", ...address }, { verb: "list", resource, namespace: address.namespace });
  return unless(isPaused(props) && PAUSED, access);
}

export function ScaleAction(props: ObjectProps) {
  const scale = { ...props.address, subresource: "scale" };
  const access = useAccess({ verb: "patch", ...scale });
  return (
    <DialogButton icon={IconArrowsVertical} label="Scale" access={access}>
      {(onClose) => <ScaleDialog {...props} onClose={onClose} />}
    </DialogButton>
  );
}

export function SetImageAction({ address }: ObjectProps) {
  return (
    <MenuAction icon={IconBox} access={useAccess({ verb: "patch", ...address })} dialog={ImagesDialog}>
      Set image
    </MenuAction>
  );
}

export function RestartAction(props: ObjectProps) {
  const access = unless(isPaused(props) && PAUSED, useAccess({ verb: "patch", ...props.address }));
  return (
    <MenuAction icon={IconRefresh} access={access} dialog={RestartDialog}>
      Restart
    </MenuAction>
  );
}

export function RollbackAction(props: ObjectProps) {
  return (
    <MenuAction icon={IconArrowBackUp} access={useRollbackAccess(props)} dialog={RollbackDialog}>
      Roll back
    </MenuAction>
  );
}

/** Pauses a Deployment or suspends a CronJob, and resumes either. */
export function HoldAction(props: ObjectProps) {
  const access = useAccess({ verb: "patch", ...props.address });
  const scheduled = props.kind.kind === "CronJob";
  if (scheduled ? (props.object as CronJob).spec?.suspend : isPaused(props)) {
    return (
      <MenuAction icon={IconPlayerPlay} access={access} dialog={ResumeDialog}>
        Resume
      </MenuAction>
    );
  }
  return (
    <MenuAction icon={IconPlayerPause} access={access} dialog={scheduled ? SuspendDialog : PauseDialog}>
      {scheduled ? "Suspend" : "Pause"}
    </MenuAction>
  );
}

export function TriggerAction(props: ObjectProps) {
  const access = useAccess({ verb: "create", resource: "jobs.batch", namespace: props.address.namespace });
  return (
    <DialogButton icon={IconPlayerPlay} label="Trigger" access={access}>
      {(onClose) => <TriggerDialog {...props} onClose={onClose} />}
    </DialogButton>
  );
}

export function NodeActions(props: ObjectProps) {
  const { address, object } = props;
  const patch = { verb: "patch", ...address } as const;
  const mayCordon = useAccess(patch);
  const mayDrain = useAccess(
    patch,
    { verb: "list", resource: "pods" },
    { verb: "create", resource: "pods", subresource: "eviction" },
  );
  const draining = useLive("drain", { name: address.name, uid: object.metadata.uid }).data?.drain?.phase === "draining";
  return (
    <>
      {/* The keys keep an open dialog from turning into its opposite when someone else changes the node. */}
      {(object as Node).spec?.unschedulable ? (
        <DialogButton
          key="uncordon"
          icon={IconCircleCheck}
          label="Uncordon"
          access={unless(draining && DRAINING, mayCordon)}
        >
          {(onClose) => <UncordonDialog {...props} onClose={onClose} />}
        </DialogButton>
      ) : (
        <DialogButton key="cordon" icon={IconBan} label="Cordon" access={mayCordon}>
          {(onClose) => <CordonDialog {...props} onClose={onClose} />}
        </DialogButton>
      )}
      <DialogButton icon={IconLogout} label="Drain" access={unless(draining && DRAINING, mayDrain)}>
        {(onClose) => <DrainDialog {...props} onClose={onClose} />}
      </DialogButton>
    </>
  );
}
