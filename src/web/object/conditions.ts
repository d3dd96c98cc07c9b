import type { Health } from "../../model/health/verdict.ts";
import { isRecord, stringifyJson } from "../../model/json.ts";

export interface Condition {
  type: string;
  status: string;
  reason: string;
  message: string;
  time: string;
}

const asText = (value: unknown) => (value == null ? "" : typeof value === "string" ? value : stringifyJson(value));

/** The conditions in a status that may be any JSON at all, each field as text. */
export function conditionsIn(status: unknown): Condition[] {
  if (!isRecord(status) || !Array.isArray(status.conditions)) return [];
  return status.conditions.filter(isRecord).map((condition) => ({
    type: asText(condition.type),
    status: asText(condition.status),
    reason: asText(condition.reason),
    message: asText(condition.message),
    time: asText(condition.lastTransitionTime ?? condition.lastUpdateTime),
  }));
}

const BAD_WHEN_TRUE = /(Pressure|Unavailable|Failed|Failure|Error|Degraded|Stalled|NotReady|Unhealthy)$/;
const GOOD_WHEN_TRUE =
  /(Ready|Available|Synced|Healthy|Established|Accepted|Scheduled|Initialized|Complete|Succeeded|ReadyToStartContainers)$/;

/** Whether a condition is good news. Undefined for a type whose direction its name does not give away. */
export function conditionHealth({ type, status, reason }: Condition): Health | undefined {
  const wanted = BAD_WHEN_TRUE.test(type) ? "False" : GOOD_WHEN_TRUE.test(type) ? "True" : undefined;
  // A pod that has done its work is rightly no longer ready.
  if (!wanted || reason === "PodCompleted") return undefined;
  if (status === wanted) return "ok";
  return status === "True" || status === "False" ? "failing" : "unknown";
}
