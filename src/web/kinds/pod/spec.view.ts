import { lazy } from "react";
import type { KindView } from "../kind-view.ts";

export const view: KindView = {
  applies: (kind) => kind.resource === "pods",
  appendix: [lazy(() => import("./spec-sections.tsx"))],
};
