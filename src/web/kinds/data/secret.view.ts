import { lazy } from "react";
import type { KindView } from "../kind-view.ts";

export const view: KindView = {
  applies: (kind) => kind.resource === "secrets",
  masked: true,
  panels: [lazy(() => import("./data-panel.tsx"))],
};
