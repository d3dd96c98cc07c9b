import "./terminal.css";
import { Button, NativeSelect } from "@mantine/core";
import { IconBug, IconDownload, IconLock, IconPlayerPause } from "@tabler/icons-react";
import { useEffect, useMemo, useState } from "react";
import type { Pod } from "../../model/object.ts";
import { defaultContainer } from "../../model/pod.ts";
import { useAccess } from "../api/use-access.ts";
import type { ObjectProps } from "../kinds/kind-view.ts";
import { containersOf, containerVerdict, type PodContainer } from "../kinds/pod/containers.ts";
import { useClusterName, useSearch, useSetSearch } from "../navigation/use-search.ts";
import { DialogFrame } from "../operations/dialog.tsx";
import { ActionButton } from "../ui/controls.tsx";
import { HealthLabel } from "../ui/health.tsx";
import { Loading, State } from "../ui/states.tsx";
import { DebugDialog } from "./debug-dialog.tsx";
import { DownloadDialog } from "./download-dialog.tsx";
import { keepShell, useShell } from "./open-shells.ts";
import { ShellScreen, useShellState } from "./shell-screen.tsx";
import { ShellSession } from "./shell-session.ts";
import { useStreamAccess } from "./use-stream-access.ts";

export default function ShellTab(props: ObjectProps) {
  const pod = props.object as Pod;
  const { name, namespace = "" } = props.address;
  const { uid = "" } = pod.metadata;
  const cluster = useClusterName();
  const setSearch = useSetSearch();
  const containers = containersOf(pod);
  const asked = useSearch().container;
  // A container that is asked for but unknown is never replaced by another: commands would run in the wrong one.
  const container = asked ?? defaultContainer(pod) ?? "";
  const chosen = containers.find(({ spec }) => spec.name === container);
  const isUp = Boolean(chosen?.status?.state?.running);

  const access = useStreamAccess("exec", { namespace, name });
  const debugAccess = useAccess({ verb: "patch", ...props.address, subresource: "ephemeralcontainers" });
  const [dialog, setDialog] = useState<"debug" | "download">();
  const closeDialog = () => setDialog(undefined);

  const target = useMemo(
    () => ({ cluster, namespace, name, uid, container }),
    [cluster, namespace, name, uid, container],
  );
  const canStart = isUp && access?.allowed === true;
  useEffect(() => {
    if (canStart) keepShell(target, () => new ShellSession(target));
  }, [canStart, target]);
  const session = useShell(target);
  const state = useShellState(session);

  const debugButton = (label: string) => (
    <ActionButton icon={IconBug} access={access?.allowed ? debugAccess : access} onClick={() => setDialog("debug")}>
      {label}
    </ActionButton>
  );
  const notUp = { allowed: false, reason: "The container is not running." };
  const choices = containers.map(({ spec, role }) => ({
    value: spec.name,
    label: role ? `${spec.name} (${role})` : spec.name,
  }));

  return (
    <>
      <div className="toolbar">
        <NativeSelect
          aria-label="Container"
          value={container}
          data={chosen ? choices : [...choices, container]}
          onChange={(event) => setSearch({ container: event.currentTarget.value })}
        />
        {state?.type === "running" && <HealthLabel health="ok" text={`Connected to ${state.shell}`} />}
        {state?.type === "starting" && <HealthLabel health="progressing" text="Connecting" />}
        <span className="toolbar-gap" />
        <ActionButton icon={IconDownload} access={isUp ? access : notUp} onClick={() => setDialog("download")}>
          Download a file
        </ActionButton>
        {debugButton("Debug")}
        {session?.isRunning && <Button onClick={() => session.end()}>End shell</Button>}
      </div>
      {session && state ? (
        <ShellScreen session={session} state={state} debug={debugButton("Add a debug container")} />
      ) : access?.allowed === false ? (
        <State failed icon={IconLock} title="You may not open a shell here">
          <pre>{access.reason}</pre>
        </State>
      ) : isUp ? (
        <Loading />
      ) : (
        <NotRunning name={container} container={chosen} />
      )}
      {session?.isRunning && (
        <p className="shell-hints">
          <span>It keeps running while you look at other pages.</span>
          <span>
            <kbd>Shift</kbd> <kbd>Tab</kbd> leaves the terminal
          </span>
        </p>
      )}
      {dialog && (
        <DialogFrame onClose={closeDialog}>
          {dialog === "debug" ? (
            <DebugDialog {...props} container={container} onClose={closeDialog} />
          ) : (
            <DownloadDialog {...props} container={container} onClose={closeDialog} />
          )}
        </DialogFrame>
      )}
    </>
  );
}

function NotRunning({ name, container }: { name: string; container: PodContainer | undefined }) {
  const verdict = container && containerVerdict(container);
  return (
    <State icon={IconPlayerPause} title={verdict ? `${name} is not running` : `This pod has no container ${name} yet`}>
      {verdict && <HealthLabel health={verdict.health} text={verdict.reason} />}
      {verdict?.message && <pre>{verdict.message}</pre>}
      {!container?.status?.state?.terminated && <p>A shell opens here as soon as it runs.</p>}
    </State>
  );
}
