import { lazy } from "react";
import type { KindView } from "../kind-view.ts";

export const view: KindView = {
  applies: (kind) => ["namespaces", "resourcequotas", "limitranges"].includes(kind.resource),
  panels: [lazy(() => import("./limits-panel.tsx"))],
};
