import "../list/table.css";
import "./table.css";
import type { ReactNode } from "react";

/** A short table in a section. It takes focus, so that the keyboard can scroll it where it is too wide. */
export function Table({ headings, children }: { headings: string[]; children: ReactNode }) {
  return (
    <div className="table-scroller" tabIndex={0}>
      <table className="table">
        <thead>
          <tr>
            {headings.map((heading, index) => (
              <th key={index} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}

/** A row whose first cell names it. An empty cell shows a dash. */
export function TableRow({ cells }: { cells: ReactNode[] }) {
  return (
    <tr className="table-facts">
      {cells.map((cell, index) => (
        <td
          key={index}
          data-shows={index === 0 ? "name" : undefined}
          title={typeof cell === "string" && cell.length > 30 ? cell : undefined}
        >
          {cell || cell === 0 ? cell : <span className="muted">–</span>}
        </td>
      ))}
    </tr>
  );
}

/** A share of a whole: as a bar, and in whole percent rounded down, as kubectl has it. `fullAt` turns it amber. */
export function Share({ percent, fullAt = 90, children }: { percent: number; fullAt?: number; children: ReactNode }) {
  return (
    <span className="share" data-full={percent >= fullAt || undefined}>
      <span className="share-bar" aria-hidden>
        <span style={{ width: `${Math.min(100, percent)}%` }} />
      </span>
      <span>
        {children} <span className="share-percent">({percent}%)</span>
      </span>
    </span>
  );
}
