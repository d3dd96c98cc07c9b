import { lazy } from "react";
import type { KindView } from "../kind-view.ts";

export const view: KindView = {
  applies: (kind) => kind.resource === "persistentvolumeclaims",
  columnLinks: { Volume: "persistentvolumes", StorageClass: "storageclasses.storage.k8s.io" },
  panels: [lazy(() => import("./claim-panel.tsx"))],
};
