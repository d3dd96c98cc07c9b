import { healthByConditions } from "../health/conditions.ts";
import type { KubeObject } from "../object.ts";
import type { KindProfile } from "./profile.ts";

/** The one kind whose conditions are not under `status`. */
export const componentStatusProfile: KindProfile<KubeObject & { conditions?: unknown }> = {
  resource: "componentstatuses",
  health: ({ metadata, conditions }) =>
    healthByConditions({ metadata, status: { conditions } }, { reportsStatus: false, builtIn: true }),
};
