import type { Kind } from "../../model/kind.ts";
import type { KindView } from "./kind-view.ts";

// A file is registered by its name alone. These are in the first load, so they bring large parts in with lazy().
const views = Object.values(import.meta.glob<KindView>("./**/*.view.{ts,tsx}", { eager: true, import: "view" }));

/** All the views that apply to a kind, as one. */
export function viewOf(kind: Kind): Required<Omit<KindView, "applies">> {
  const applying = views.filter((view) => view.applies(kind));
  return {
    columnLinks: Object.fromEntries(applying.flatMap((view) => Object.entries(view.columnLinks ?? {}))),
    panels: applying.flatMap((view) => view.panels ?? []),
    tabs: applying.flatMap((view) => view.tabs ?? []),
    actions: applying.flatMap((view) => view.actions ?? []),
    masked: applying.some((view) => view.masked),
  };
}
