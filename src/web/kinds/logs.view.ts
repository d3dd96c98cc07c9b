import { lazy } from "react";
import { isWorkload } from "../../model/workloads/facts.ts";
import type { KindView } from "./kind-view.ts";

export const view: KindView = {
  applies: ({ resource }) => isWorkload(resource) || resource === "services",
  tabs: [{ id: "logs", label: "Logs", key: "l", Content: lazy(() => import("../logs/workload-logs-tab.tsx")) }],
};
