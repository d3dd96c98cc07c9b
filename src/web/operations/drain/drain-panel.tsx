import { IconPlayerStop } from "@tabler/icons-react";
import type { DrainState, Eviction } from "../../../contract/drain.ts";
import type { Health } from "../../../model/health/verdict.ts";
import type { Node } from "../../../model/object.ts";
import { useAccess } from "../../api/use-access.ts";
import { useLive } from "../../api/use-live.ts";
import type { ObjectProps } from "../../kinds/kind-view.ts";
import { ObjectLink } from "../../navigation/links.tsx";
import { ActionButton } from "../../ui/controls.tsx";
import { Ago } from "../../ui/elapsed.tsx";
import { HealthLabel } from "../../ui/health.tsx";
import { Section } from "../../ui/page.tsx";
import { Notice, StaleNotice } from "../../ui/states.tsx";
import { OutcomeList } from "../outcome-list.tsx";
import { PartsBar } from "../parts-bar.tsx";
import { useOperation } from "../use-operation.ts";

const PHASES: Record<DrainState["phase"], [health: Health, word: string, meaning: string]> = {
  draining: ["progressing", "Draining", "Cancelling leaves the node cordoned."],
  drained: ["ok", "Drained", "The node stays cordoned until you uncordon it."],
  incomplete: ["failing", "Not drained", "Some pods may be left. The node stays cordoned."],
  cancelled: ["unknown", "Cancelled", "The node stays cordoned, and evicted pods do not come back to it."],
};

/** In the order of the list: what needs attention first. */
const STATES = [
  { state: "failed", word: "Not evicted", health: "failing", tone: "failing" },
  { state: "blocked", word: "Blocked", health: "progressing", tone: "progressing" },
  { state: "terminating", word: "Stopping", health: "progressing", tone: "muted" },
  { state: "waiting", word: "Waiting", health: "unknown", tone: "empty" },
  { state: "gone", word: "Evicted", health: "ok", tone: "ok" },
] as const;

export default function DrainPanel(props: ObjectProps) {
  const { address, object } = props;
  const { data, problem } = useLive("drain", { name: address.name, uid: object.metadata.uid });
  const access = useAccess({ verb: "patch", ...address });
  const cancel = useOperation(props, "drain/cancel");
  const drain = data?.drain;
  const running = drain?.phase === "draining";
  const cordoned = (object as Node).spec?.unschedulable;
  // A drain that an uncordon has stopped must still say so.
  if (!drain || (!running && !cordoned && !drain.message)) return null;

  const [health, word, meaning] = PHASES[drain.phase];
  const groups = STATES.map((group) => ({
    ...group,
    pods: drain.evictions.filter(({ state }) => state === group.state),
  }));
  return (
    <Section
      title="Drain"
      aside={
        running && (
          <ActionButton icon={IconPlayerStop} access={access} onClick={() => cancel.mutate()}>
            Cancel drain
          </ActionButton>
        )
      }
    >
      <StaleNotice problem={problem} />
      {cancel.error && <Notice tone="error">The drain was not cancelled: {cancel.error.message}</Notice>}
      {drain.message && <Notice tone="error">{drain.message}</Notice>}
      <div className="progress">
        <p role="status">
          <HealthLabel health={health} text={word} /> {running || cordoned ? meaning : "The node is not cordoned."}
        </p>
        <PartsBar
          parts={groups
            .toReversed()
            .map((group) => ({ label: group.word.toLowerCase(), count: group.pods.length, tone: group.tone }))}
        />
        <span className="muted">
          Started <Ago time={drain.started} />.
          {drain.staying > 0 && ` DaemonSet and static pods that stay: ${drain.staying}.`}
        </span>
      </div>
      <OutcomeList
        label="Evictions"
        items={groups.flatMap((group) =>
          group.pods.map((pod) => ({
            ...pod,
            outcome: <HealthLabel health={group.health} text={group.word} />,
            detail: pod.message && <Explanation pod={pod} retried={running && pod.state === "blocked"} />,
          })),
        )}
      />
    </Section>
  );
}

function Explanation({ pod: { message, budgets, namespace, state }, retried }: { pod: Eviction; retried: boolean }) {
  return (
    <>
      {message} {retried && "It will be tried again."}
      {state !== "terminating" &&
        budgets.map(({ name }) => (
          <span key={name}>
            {" "}
            <ObjectLink resource="poddisruptionbudgets.policy" namespace={namespace} name={name} className="link">
              Budget {name}
            </ObjectLink>
          </span>
        ))}
    </>
  );
}
