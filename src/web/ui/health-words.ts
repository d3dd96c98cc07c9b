import type { Health } from "../../model/health/verdict.ts";

export const HEALTH_WORDS: Record<Health, string> = {
  failing: "Failing",
  progressing: "Progressing",
  unknown: "Unknown",
  ok: "OK",
};
