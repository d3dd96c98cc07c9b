import { lazy } from "react";
import type { KindView } from "../kind-view.ts";

export const view: KindView = {
  applies: (kind) => kind.resource === "nodes",
  panels: [lazy(() => import("./load-panel.tsx"))],
  appendix: [lazy(() => import("./system-panel.tsx"))],
  covers: ["pods"],
};
