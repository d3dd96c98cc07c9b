import { Button } from "@mantine/core";
import { IconAlertTriangle, IconTerminal2 } from "@tabler/icons-react";
import { use, useCallback, useSyncExternalStore, type ReactNode } from "react";
import { Loading, Notice, State } from "../ui/states.tsx";
import { MAX_UNSENT_MIB, type ShellSession, type ShellState } from "./shell-session.ts";
import { TERMINAL_FONT } from "./terminal-options.ts";

// The terminal measures its cells once, so the font must be there first. Without it, the fallback is measured.
const fontLoaded = document.fonts.load(`${TERMINAL_FONT.fontSize}px ${TERMINAL_FONT.fontFamily}`).catch(() => []);

export function useShellState(session: ShellSession | undefined): ShellState | undefined {
  const subscribe = useCallback((listener: () => void) => session?.changes.add(listener) ?? (() => {}), [session]);
  return useSyncExternalStore(subscribe, () => session?.state);
}

interface ShellScreenProps {
  session: ShellSession;
  state: ShellState;
  /** The button that offers a debug container. */
  debug: ReactNode;
}

export function ShellScreen({ session, state, debug }: ShellScreenProps) {
  use(fontLoaded);
  const attach = useCallback((host: HTMLDivElement) => session.attach(host), [session]);

  if (!session.hasRun && state.type === "error") {
    const { reason, message } = state.problem;
    if (reason === "SimulatedNode") {
      return (
        <State icon={IconTerminal2} title="This pod has no terminal">
          <p>{message}</p>
        </State>
      );
    }
    return reason === "NoShell" ? (
      <State icon={IconTerminal2} title="This container has no shell">
        <p>A debug container brings one, with the tools of an image that you choose, and sees this one's processes.</p>
        {debug}
        <p>{message}</p>
      </State>
    ) : (
      <State failed icon={IconAlertTriangle} title="Could not start a shell">
        <pre>{message}</pre>
        <Button onClick={() => session.start()}>Try again</Button>
      </State>
    );
  }

  return (
    <>
      <StateNotice state={state} onRestart={() => session.start()} />
      <section className="shell-screen" aria-label="Terminal">
        <div className="shell-screen-host" ref={attach} />
        {!session.hasRun && state.type === "starting" && <Loading label="Looking for a shell" />}
      </section>
    </>
  );
}

function StateNotice({ state, onRestart }: { state: ShellState; onRestart: () => void }) {
  const again = (
    <Button size="compact-xs" onClick={onRestart}>
      Start again
    </Button>
  );
  switch (state.type) {
    case "starting":
      return null;
    case "running":
      return (
        state.refusedPaste && (
          <Notice tone="warning">Nothing was pasted: the limit is {MAX_UNSENT_MIB} MiB at a time.</Notice>
        )
      );
    case "closed":
      return <Notice action={again}>You ended the shell.</Notice>;
    case "exit":
      return (
        <Notice tone={state.code === 0 ? "info" : "warning"} action={again}>
          The shell exited with code {state.code}.
        </Notice>
      );
    case "error":
      return (
        <Notice tone="error" action={again}>
          <strong>The shell has ended.</strong> {state.problem.message}
        </Notice>
      );
  }
}
