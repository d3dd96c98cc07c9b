import type { KindView } from "./kind-view.ts";

export const view: KindView = {
  applies: (kind) => kind.resource === "persistentvolumes" || kind.resource === "persistentvolumeclaims",
  columnLinks: {
    Volume: "persistentvolumes",
    Claim: "persistentvolumeclaims",
    StorageClass: "storageclasses.storage.k8s.io",
  },
};
