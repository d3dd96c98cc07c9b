import { lazy } from "react";
import type { KindView } from "../kind-view.ts";

export const view: KindView = {
  applies: (kind) => kind.resource === "ingresses.networking.k8s.io",
  columnLinks: { Class: "ingressclasses.networking.k8s.io" },
  panels: [lazy(() => import("./ingress-panel.tsx"))],
};
