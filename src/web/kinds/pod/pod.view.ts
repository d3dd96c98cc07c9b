import { lazy } from "react";
import type { KindView } from "../kind-view.ts";

export const view: KindView = {
  applies: (kind) => kind.resource === "pods",
  columnLinks: { Node: "nodes", "Nominated Node": "nodes" },
  panels: [lazy(() => import("./containers-panel.tsx"))],
  tabs: [{ id: "logs", label: "Logs", key: "l", Content: lazy(() => import("./logs-tab.tsx")) }],
};
