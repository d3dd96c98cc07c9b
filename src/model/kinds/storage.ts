import { conditionsOf } from "../health/conditions.ts";
import { failing, ok, progressing } from "../health/verdict.ts";
import type { PersistentVolume, PersistentVolumeClaim } from "../object.ts";
import type { KindProfile } from "./profile.ts";

export const claimProfile: KindProfile<PersistentVolumeClaim> = {
  resource: "persistentvolumeclaims",
  health(claim) {
    if (claim.status?.phase === "Lost") return failing("Lost", "Its volume no longer exists.");
    if (claim.status?.phase !== "Bound") return progressing("Pending", "It is not bound to a volume yet.");
    const holding = conditionsOf(claim).filter(({ status }) => status === "True");
    const error = holding.find(({ type }) => type.endsWith("Error"));
    if (error) return failing(error.type, error.message);
    const change = holding.find(({ type }) => /Resiz|Modifying/.test(type));
    return change ? progressing(change.type, change.message) : ok();
  },
  owns: [],
};

export const volumeProfile: KindProfile<PersistentVolume> = {
  resource: "persistentvolumes",
  health({ status }) {
    const phase = status?.phase ?? "Pending";
    if (phase === "Failed") return failing(status?.reason ?? phase, status?.message);
    return phase === "Pending" ? progressing(phase, status?.message) : ok(phase === "Bound" ? "" : phase);
  },
  owns: [],
};
