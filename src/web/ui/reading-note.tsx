import { IconAlertTriangle, IconLock } from "@tabler/icons-react";
import type { Currency } from "../../contract/inspection.ts";
import type { Problem } from "../../model/errors.ts";
import { SectionNote } from "./page.tsx";

interface ReadingNoteProps {
  /** What has been read, if anything. */
  data: (object & Partial<Currency>) | undefined;
  problem: Problem | undefined;
  /** What to say when there is nothing to list. It is said only of an answer that is whole and current. */
  none?: string | false;
}

/** Says that a section is loading, refused, failed, stale or empty; or nothing, when its content speaks for itself. */
export function ReadingNote({ data, problem = data?.problem, none }: ReadingNoteProps) {
  if (problem) {
    const refused = problem.code === 403;
    const Icon = refused ? IconLock : IconAlertTriangle;
    return (
      <SectionNote>
        <Icon size={14} aria-hidden />
        {data ? "This may be out of date: " : refused ? "" : "This could not be read: "}
        {problem.message}
      </SectionNote>
    );
  }
  if (!data || data.freshness === "loading") return <SectionNote>Loading…</SectionNote>;
  return none ? <SectionNote>{none}</SectionNote> : null;
}
