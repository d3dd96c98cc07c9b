import { lazy } from "react";
import { HoldAction } from "../../operations/actions.tsx";
import type { KindView } from "../kind-view.ts";

export const view: KindView = {
  applies: (kind) => kind.resource === "deployments.apps",
  order: 9,
  panels: [lazy(() => import("../../operations/revisions/rollout-panel.tsx"))],
  menuActions: [HoldAction],
};
