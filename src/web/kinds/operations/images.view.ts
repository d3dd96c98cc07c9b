import { IMAGE_RESOURCES } from "../../../model/workloads/operations.ts";
import { SetImageAction } from "../../operations/actions.tsx";
import type { KindView } from "../kind-view.ts";

export const view: KindView = {
  applies: (kind) => IMAGE_RESOURCES.includes(kind.resource),
  order: 5,
  menuActions: [SetImageAction],
};
