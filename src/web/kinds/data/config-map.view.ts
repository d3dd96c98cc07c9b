import { lazy } from "react";
import type { KindView } from "../kind-view.ts";

export const view: KindView = {
  applies: (kind) => kind.resource === "configmaps",
  panels: [lazy(() => import("./data-panel.tsx"))],
};
