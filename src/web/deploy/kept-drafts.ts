import { useEffect, useState, type SetStateAction } from "react";
import { useClusterName } from "../navigation/use-search.ts";
import { EMPTY_DRAFT } from "./draft.ts";

type Draft = typeof EMPTY_DRAFT;

/** By cluster. In memory alone, because variables often hold secrets. */
const drafts = new Map<string, Draft>();

/** The form's state, which outlasts a look at another page. */
export function useKeptDraft(): [Draft, (change: SetStateAction<Draft>) => void] {
  const cluster = useClusterName();
  const [draft, setDraft] = useState(() => drafts.get(cluster) ?? EMPTY_DRAFT);
  useEffect(() => void drafts.set(cluster, draft), [cluster, draft]);
  return [draft, setDraft];
}

export function forgetDraft(cluster: string): void {
  drafts.delete(cluster);
}
