const MAX_UNCUT_LENGTH = 24;
/** Covers a pod's random suffix, which is all that tells it from its siblings. */
const KEPT_END_LENGTH = 8;

/** A name that, where it does not fit, is cut in the middle. */
export function LongName({ name }: { name: string }) {
  if (name.length <= MAX_UNCUT_LENGTH) return name;
  return (
    <span className="long-name">
      <span>{name.slice(0, -KEPT_END_LENGTH)}</span>
      {name.slice(-KEPT_END_LENGTH)}
    </span>
  );
}
