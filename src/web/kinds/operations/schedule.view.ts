import { HoldAction, TriggerAction } from "../../operations/actions.tsx";
import type { KindView } from "../kind-view.ts";

export const view: KindView = {
  applies: (kind) => kind.resource === "cronjobs.batch",
  actions: [TriggerAction],
  menuActions: [HoldAction],
};
