import { lazy } from "react";
import { isWorkload } from "../../../model/workloads/facts.ts";
import type { KindView } from "../kind-view.ts";

export const view: KindView = {
  applies: (kind) => isWorkload(kind.resource),
  order: 20,
  panels: [lazy(() => import("./members-panel.tsx"))],
  appendix: [lazy(() => import("./template-panel.tsx"))],
  // ReplicaSets and ControllerRevisions are shown with the rollout and the revisions.
  covers: ["pods", "jobs.batch", "replicasets.apps", "controllerrevisions.apps"],
};
