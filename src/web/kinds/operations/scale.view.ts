import { ScaleAction } from "../../operations/actions.tsx";
import type { KindView } from "../kind-view.ts";

export const view: KindView = {
  applies: (kind) => kind.subresources.includes("scale"),
  actions: [ScaleAction],
};
