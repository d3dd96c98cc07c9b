import { lazy } from "react";
import { hasUsage } from "../../model/metrics/sample.ts";
import type { KindView } from "./kind-view.ts";

export const view: KindView = {
  applies: (kind) => hasUsage(kind.resource),
  order: 40,
  panels: [lazy(() => import("../metrics/usage-panel.tsx"))],
};
