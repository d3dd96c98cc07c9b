import { lazy } from "react";
import { ROLLING_RESOURCES } from "../../../model/workloads/operations.ts";
import { RestartAction, RollbackAction } from "../../operations/actions.tsx";
import type { KindView } from "../kind-view.ts";

export const view: KindView = {
  applies: (kind) => ROLLING_RESOURCES.includes(kind.resource),
  order: 8,
  tabs: [
    {
      id: "revisions",
      label: "Revisions",
      key: "r",
      Content: lazy(() => import("../../operations/revisions/revisions-tab.tsx")),
    },
  ],
  menuActions: [RestartAction, RollbackAction],
};
