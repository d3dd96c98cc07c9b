import { lazy } from "react";
import type { KindView } from "../kind-view.ts";

export const view: KindView = {
  applies: (kind) => kind.resource === "persistentvolumes",
  columnLinks: { Claim: "persistentvolumeclaims", StorageClass: "storageclasses.storage.k8s.io" },
  panels: [lazy(() => import("./volume-panel.tsx"))],
};
