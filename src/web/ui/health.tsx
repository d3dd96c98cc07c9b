import "./health.css";
import { IconAlertTriangleFilled, IconCircleCheck, IconCircleDashed, IconProgress } from "@tabler/icons-react";
import type { Health } from "../../model/health/verdict.ts";
import { HEALTH_WORDS } from "./health-words.ts";

const ICONS = {
  failing: IconAlertTriangleFilled,
  progressing: IconProgress,
  unknown: IconCircleDashed,
  ok: IconCircleCheck,
};

/** Health by shape, word and colour, so that none of the three is needed to read it. */
export function HealthLabel({ health, text, title }: { health: Health; text?: string; title?: string }) {
  const Icon = ICONS[health];
  return (
    <span className="health" data-health={health} title={title}>
      <Icon size={14} {...(text ? { role: "img", "aria-label": HEALTH_WORDS[health] } : { "aria-hidden": true })} />
      <span className="truncate">{text || HEALTH_WORDS[health]}</span>
    </span>
  );
}
