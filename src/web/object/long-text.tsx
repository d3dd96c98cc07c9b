import { useState } from "react";

const MAX_CHARACTERS = 400;
const MAX_LINES = 8;

/** Text of any length, folded to its beginning until asked for. */
export function LongText({ text }: { text: string }) {
  const [unfolded, setUnfolded] = useState(false);
  const beginning = text.slice(0, MAX_CHARACTERS).split("\n", MAX_LINES).join("\n");
  const folds = beginning.length < text.trimEnd().length;
  if (text === "") return <span className="muted">Empty</span>;
  return (
    <div className="long-text">
      <pre>{folds && !unfolded ? `${beginning}…` : text}</pre>
      {folds && (
        <button aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)}>
          {unfolded ? "Show less" : "Show all"}
        </button>
      )}
    </div>
  );
}
