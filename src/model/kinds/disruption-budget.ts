import { unobservedChange } from "../health/conditions.ts";
import { failing, ok } from "../health/verdict.ts";
import type { PodDisruptionBudget } from "../object.ts";
import type { KindProfile } from "./profile.ts";

export const disruptionBudgetProfile: KindProfile<PodDisruptionBudget> = {
  resource: "poddisruptionbudgets.policy",
  health(budget) {
    const { currentHealthy = 0, desiredHealthy = 0 } = budget.status ?? {};
    const short = currentHealthy < desiredHealthy;
    return unobservedChange(budget) ?? (short ? failing(`${currentHealthy} of ${desiredHealthy} healthy`) : ok());
  },
  owns: [],
};
