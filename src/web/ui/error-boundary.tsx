import { Button } from "@mantine/core";
import { IconBug } from "@tabler/icons-react";
import { CatchBoundary } from "@tanstack/react-router";
import { Suspense, useEffect, useState, type ReactNode } from "react";
import { messageOf } from "../../model/errors.ts";
import { useSessionQuery } from "../api/session.ts";
import { Loading, State } from "./states.tsx";

/** How browsers and Vite word a part of the page that could not be fetched. */
const CODE_NOT_FETCHED = /Unable to preload|dynamically imported module|Importing a module script/;

export function Crash({ error }: { error: unknown }) {
  // A browser never tries a failed import again, so the page has to load anew once the console is back.
  const { isError: consoleIsDown } = useSessionQuery();
  const [wasDown, setWasDown] = useState(false);
  if (consoleIsDown && !wasDown) setWasDown(true);
  const awaitsConsole = wasDown && CODE_NOT_FETCHED.test(messageOf(error));
  useEffect(() => {
    if (awaitsConsole && !consoleIsDown) location.reload();
  }, [awaitsConsole, consoleIsDown]);

  if (awaitsConsole) return <Loading label="Waiting for Quarterdeck" />;
  return (
    <State failed icon={IconBug} title="This could not be shown">
      <pre>{messageOf(error)}</pre>
      <Button onClick={() => location.reload()}>Reload</Button>
    </State>
  );
}

/** Keeps one part's failure, or its wait for code, from the rest of the page. A new `resetKey` tries it again. */
export function ErrorBoundary({ resetKey, children }: { resetKey: string; children: ReactNode }) {
  return (
    <CatchBoundary getResetKey={() => resetKey} errorComponent={Crash}>
      <Suspense fallback={<Loading />}>{children}</Suspense>
    </CatchBoundary>
  );
}
