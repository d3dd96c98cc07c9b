import { lazy } from "react";
import type { KindView } from "../kind-view.ts";

export const view: KindView = {
  applies: (kind) => kind.resource === "pods",
  order: 55,
  tabs: [{ id: "shell", label: "Shell", key: "s", Content: lazy(() => import("../../terminal/shell-tab.tsx")) }],
};
