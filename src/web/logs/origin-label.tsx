import { ObjectLink } from "../navigation/links.tsx";
import type { Origin } from "./log-buffer.ts";

// Not red, which would read as an error.
const COLOURS = ["cyan", "magenta", "green", "orange", "blue", "yellow"];

/** Which pod and container wrote a line. It leads to that container's own log. */
export function OriginLabel({ origin: { id, namespace, pod, container } }: { origin: Origin }) {
  return (
    <span className="log-origin" style={{ color: `var(--ansi-${COLOURS[id % COLOURS.length]})` }}>
      <ObjectLink
        resource="pods"
        namespace={namespace}
        name={pod}
        search={{ tab: "logs", container }}
        title={`${namespace}/${pod}, container ${container}`}
        tabIndex={-1}
      >
        <span className="log-pod">
          <bdi>{pod}</bdi>
        </span>{" "}
        <span className="log-container">{container}</span>
      </ObjectLink>
    </span>
  );
}
