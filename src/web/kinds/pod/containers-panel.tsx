import type { ContainerStatus, Pod } from "../../../model/object.ts";
import { ObjectLink } from "../../navigation/links.tsx";
import { LongText } from "../../object/long-text.tsx";
import { Ago } from "../../ui/elapsed.tsx";
import { HealthLabel } from "../../ui/health.tsx";
import { Facts, Section } from "../../ui/page.tsx";
import type { ObjectProps } from "../kind-view.ts";
import { containerFacts } from "./container-facts.tsx";
import { containersOf, containerVerdict, type PodContainer } from "./containers.ts";

export default function ContainersPanel({ address, object }: ObjectProps) {
  const containers = containersOf(object as Pod);
  return (
    <Section title="Containers" count={containers.length}>
      {containers.map((container) => (
        <ContainerCard key={container.spec.name} address={address} pod={object as Pod} container={container} />
      ))}
    </Section>
  );
}

function ContainerCard({
  address,
  pod,
  container,
}: Pick<ObjectProps, "address"> & { pod: Pod; container: PodContainer }) {
  const { role, spec, status } = container;
  const { health, reason, message } = containerVerdict(container);
  const { running, terminated } = status?.state ?? {};
  const last = status?.lastState?.terminated;
  const logs = { tab: "logs", container: spec.name };

  return (
    <div>
      <div className="card-heading">
        <h3>{spec.name}</h3>
        {role && <span className="badge">{role}</span>}
        <HealthLabel health={health} text={reason} />
        <span className="push-right" />
        {last && (
          <ObjectLink {...address} search={{ ...logs, previous: "true" }} className="link">
            Previous logs
          </ObjectLink>
        )}
        <ObjectLink {...address} search={logs} className="link">
          Logs
        </ObjectLink>
      </div>
      <Facts
        facts={[
          ["Message", message && <LongText text={message} />],
          ["Started", running && <Ago time={running.startedAt} />],
          ["Ended", terminated && <Termination {...terminated} />],
          ["Restarts", status?.restartCount],
          ["Last termination", last && <Termination {...last} />],
          ...containerFacts(spec, address.namespace, pod),
          ["Image ID", status?.imageID && <code className="uid">{status.imageID}</code>],
          ["Container ID", status?.containerID && <code className="uid">{status.containerID}</code>],
        ]}
      />
    </div>
  );
}

type Terminated = NonNullable<NonNullable<ContainerStatus["state"]>["terminated"]>;

function Termination({ reason = "Terminated", exitCode, finishedAt, message }: Terminated) {
  return (
    <>
      {reason}, exit code {exitCode}
      {finishedAt && ", "}
      <Ago time={finishedAt} />
      {message && (
        <div>
          <LongText text={message.trim()} />
        </div>
      )}
    </>
  );
}
