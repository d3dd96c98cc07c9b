import { lazy } from "react";
import { NodeActions } from "../../operations/actions.tsx";
import type { KindView } from "../kind-view.ts";

export const view: KindView = {
  applies: (kind) => kind.resource === "nodes",
  order: 1,
  panels: [lazy(() => import("../../operations/drain/drain-panel.tsx"))],
  actions: [NodeActions],
};
