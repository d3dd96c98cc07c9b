import "./workloads.css";
import { POD_STATES, type PodStates } from "../../contract/inspection.ts";
import type { Health } from "../../model/health/verdict.ts";
import { HealthLabel } from "../ui/health.tsx";

const LOOKS: Record<keyof PodStates, [words: string, health: Health]> = {
  running: ["running", "ok"],
  unready: ["not ready", "progressing"],
  pending: ["pending", "progressing"],
  failed: ["failed", "failing"],
  succeeded: ["succeeded", "ok"],
  unknown: ["unknown", "unknown"],
};

export const podTotal = (states: PodStates) => POD_STATES.reduce((sum, state) => sum + states[state], 0);

const present = (states: PodStates) => POD_STATES.filter((state) => states[state] > 0);
const countText = (states: PodStates, state: keyof PodStates) =>
  `${states[state].toLocaleString("en")} ${LOOKS[state][0]}`;

export function PodStateBar({ states }: { states: PodStates }) {
  return (
    <span className="pod-bar" aria-hidden>
      {present(states).map((state) => (
        <span
          key={state}
          data-health={state === "succeeded" ? "unknown" : LOOKS[state][1]}
          style={{ flexGrow: states[state] }}
        />
      ))}
    </span>
  );
}

export function PodStateLabels({ states }: { states: PodStates }) {
  return present(states).map((state) => (
    <HealthLabel key={state} health={LOOKS[state][1]} text={countText(states, state)} />
  ));
}

/** `2 running, 1 pending` */
export function podStatesText(states: PodStates): string {
  return present(states)
    .map((state) => countText(states, state))
    .join(", ");
}
