import { lazy } from "react";
import { isWorkload } from "../../../model/workloads/facts.ts";
import type { KindView } from "../kind-view.ts";

export const view: KindView = {
  applies: (kind) => isWorkload(kind.resource),
  order: 20,
  panels: [lazy(() => import("./members-panel.tsx"))],
  appendix: [lazy(() => import("./template-panel.tsx"))],
  // A Deployment's ReplicaSets are shown with its rollout.
  covers: ["pods", "jobs.batch", "replicasets.apps"],
};
