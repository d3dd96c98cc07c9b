import { lazy } from "react";
import type { KindView } from "../kind-view.ts";

export const view: KindView = {
  applies: (kind) => kind.resource === "horizontalpodautoscalers.autoscaling" && kind.version !== "v1",
  panels: [lazy(() => import("./autoscaler-panel.tsx"))],
};
