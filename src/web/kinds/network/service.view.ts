import { lazy } from "react";
import type { KindView } from "../kind-view.ts";

export const view: KindView = {
  applies: (kind) => kind.resource === "services",
  order: 20,
  panels: [lazy(() => import("./service-panel.tsx"))],
  covers: ["endpointslices.discovery.k8s.io"],
};
