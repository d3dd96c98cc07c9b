import type { ReactNode } from "react";

/** React bubbles events out of a portal, so submitting a dialog would also submit the form that opened it. */
export function OutsideForm({ children }: { children: ReactNode }) {
  return (
    <div hidden onSubmit={(event) => event.stopPropagation()}>
      {children}
    </div>
  );
}
