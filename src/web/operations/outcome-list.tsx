import "./operations.css";
import type { ReactNode } from "react";

export interface Outcome {
  namespace?: string;
  name: string;
  outcome?: ReactNode;
  /** A line of its own, under the name. */
  detail?: ReactNode;
}

/** Objects of one kind, each with what will happen to it or what did. */
export function OutcomeList({ label, items }: { label: string; items: Outcome[] }) {
  if (items.length === 0) return null;
  return (
    <ul className="outcomes" aria-label={label} tabIndex={0}>
      {items.map(({ namespace, name, outcome, detail }, index) => (
        <li key={index}>
          <span>
            {namespace && <span className="muted">{namespace}/</span>}
            {name}
          </span>{" "}
          {outcome}
          {detail && <p className="muted">{detail}</p>}
        </li>
      ))}
    </ul>
  );
}
