import type { Kind } from "../../model/kind.ts";
import type { KindView } from "./kind-view.ts";

// A file is registered by its name alone. These are in the first load, so they bring large parts in with lazy().
const views = Object.values(import.meta.glob<KindView>("./**/*.view.{ts,tsx}", { eager: true, import: "view" }));

const DEFAULT_ORDER = 50;

/** All the views that apply to a kind, as one. */
export function viewOf(kind: Kind): Required<Omit<KindView, "applies" | "order">> {
  const applying = views
    .filter((view) => view.applies(kind))
    .sort((a, b) => (a.order ?? DEFAULT_ORDER) - (b.order ?? DEFAULT_ORDER));
  return {
    columnLinks: Object.fromEntries(applying.flatMap((view) => Object.entries(view.columnLinks ?? {}))),
    panels: applying.flatMap((view) => view.panels ?? []),
    appendix: applying.flatMap((view) => view.appendix ?? []),
    covers: applying.flatMap((view) => view.covers ?? []),
    tabs: applying.flatMap((view) => view.tabs ?? []),
    actions: applying.flatMap((view) => view.actions ?? []),
    menuActions: applying.flatMap((view) => view.menuActions ?? []),
    masked: applying.some((view) => view.masked),
  };
}
