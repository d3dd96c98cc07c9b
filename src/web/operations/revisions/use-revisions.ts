import type { Revision } from "../../../contract/operations.ts";
import { useLive } from "../../api/use-live.ts";
import type { ObjectProps } from "../../kinds/kind-view.ts";

export function useRevisions({ address, object }: ObjectProps, { templates }: { templates: boolean }) {
  return useLive("revisions", { ...address, uid: object.metadata.uid, templates });
}

/** A ReplicaSet that was adopted has no number to go back to. */
export const canRollBackTo = ({ current, revision }: Revision) => !current && revision > 0;
