import { Button } from "@mantine/core";
import { IconBug } from "@tabler/icons-react";
import { CatchBoundary } from "@tanstack/react-router";
import { Suspense, type ReactNode } from "react";
import { messageOf } from "../../model/errors.ts";
import { Loading, State } from "./states.tsx";

export function Crash({ error }: { error: unknown }) {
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
