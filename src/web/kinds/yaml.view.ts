import { lazy } from "react";
import type { KindView } from "./kind-view.ts";

export const view: KindView = {
  applies: () => true,
  order: 100,
  tabs: [{ id: "yaml", label: "YAML", key: "y", Content: lazy(() => import("../object/yaml-tab.tsx")) }],
};
