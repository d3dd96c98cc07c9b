// The operations that ask nothing but a yes.
import type { DaemonSet, Deployment } from "../../model/object.ts";
import { Confirmation, Subject, type DialogProps } from "./dialog.tsx";
import { useKubectl, useOperation } from "./use-operation.ts";

interface PlainDialogProps extends DialogProps {
  /** The button's label, and in lower case the route. */
  verb: string;
  kubectl: [verb: string, ...flags: string[]];
  destructive?: boolean;
  /** Goes on from the object's name and place. */
  children: string;
}

function PlainDialog({ verb, kubectl, destructive, children, onClose, ...target }: PlainDialogProps) {
  const operation = useOperation(target, verb.toLowerCase(), onClose);
  return (
    <Confirmation
      title={`${verb} this ${target.kind.kind}?`}
      command={useKubectl(target)(...kubectl)}
      confirm={verb}
      destructive={destructive}
      state={operation}
      onConfirm={() => operation.mutate()}
      onClose={onClose}
    >
      <p>
        <Subject {...target.address} /> {children}
      </p>
    </Confirmation>
  );
}

const suspension = (suspend: boolean): [string, ...string[]] => ["patch", "-p", JSON.stringify({ spec: { suspend } })];

export function RestartDialog(props: DialogProps) {
  const strategy = (props.object as Deployment).spec?.strategy ?? (props.object as DaemonSet).spec?.updateStrategy;
  const effects: Record<string, string> = {
    Recreate: "will have all its pods stopped before any new one starts, since its strategy is Recreate.",
    OnDelete: "will be marked for a restart. Its strategy is OnDelete, so no pod is replaced until you delete it.",
  };
  return (
    <PlainDialog {...props} verb="Restart" kubectl={["rollout restart"]} destructive>
      {effects[strategy?.type ?? ""] ?? "will have its pods replaced, at the pace of its rolling update."}
    </PlainDialog>
  );
}

export function PauseDialog(props: DialogProps) {
  return (
    <PlainDialog {...props} verb="Pause" kubectl={["rollout pause"]}>
      will roll nothing out until it is resumed. Its pods keep running, and it can still be scaled.
    </PlainDialog>
  );
}

export function SuspendDialog(props: DialogProps) {
  return (
    <PlainDialog {...props} verb="Suspend" kubectl={suspension(true)}>
      will start no Job until it is resumed. Those that are running go on.
    </PlainDialog>
  );
}

export function ResumeDialog(props: DialogProps) {
  return props.kind.kind === "CronJob" ? (
    <PlainDialog {...props} verb="Resume" kubectl={suspension(false)}>
      will follow its schedule again. A run that it missed may start at once.
    </PlainDialog>
  ) : (
    <PlainDialog {...props} verb="Resume" kubectl={["rollout resume"]}>
      will roll out whatever was changed while it was paused.
    </PlainDialog>
  );
}

export function CordonDialog(props: DialogProps) {
  return (
    <PlainDialog {...props} verb="Cordon" kubectl={["cordon"]}>
      will be given no new pods. Those that it has keep running.
    </PlainDialog>
  );
}

export function UncordonDialog(props: DialogProps) {
  return (
    <PlainDialog {...props} verb="Uncordon" kubectl={["uncordon"]}>
      will be given new pods again.
    </PlainDialog>
  );
}
