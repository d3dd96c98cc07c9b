import "./operations.css";

export interface Part {
  label: string;
  count: number;
  tone: "ok" | "progressing" | "failing" | "muted" | "empty";
}

/** A whole in parts. The legend says all that the bar does. */
export function PartsBar({ parts }: { parts: Part[] }) {
  const present = parts.filter(({ count }) => count > 0);
  if (present.length === 0) return null;
  return (
    <div className="parts-bar">
      <div aria-hidden>
        {present.map(({ label, count, tone }) => (
          <span key={label} data-tone={tone} style={{ flexGrow: count }} />
        ))}
      </div>
      <ul>
        {present.map(({ label, count, tone }) => (
          <li key={label} data-tone={tone}>
            {count.toLocaleString("en")} {label}
          </li>
        ))}
      </ul>
    </div>
  );
}
