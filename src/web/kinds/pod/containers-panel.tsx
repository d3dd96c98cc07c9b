import type { ContainerStatus, Pod } from "../../../model/object.ts";
import { ObjectLink } from "../../navigation/links.tsx";
import { LongText } from "../../object/long-text.tsx";
import { Ago } from "../../ui/elapsed.tsx";
import { HealthLabel } from "../../ui/health.tsx";
import { Facts, Section } from "../../ui/page.tsx";
import type { ObjectProps } from "../kind-view.ts";
import { containersOf, containerVerdict, type PodContainer } from "./containers.ts";

export default function ContainersPanel({ address, object }: ObjectProps) {
  const containers = containersOf(object as Pod);
  return (
    <Section title="Containers" count={containers.length}>
      {containers.map((container) => (
        <ContainerCard key={container.spec.name} address={address} container={container} />
      ))}
    </Section>
  );
}

const amounts = (resources: Record<string, string> = {}) =>
  Object.entries(resources)
    .map(([name, amount]) => `${name} ${amount}`)
    .join(", ");

function ContainerCard({ address, container }: Pick<ObjectProps, "address"> & { container: PodContainer }) {
  const { role, spec, status } = container;
  const { health, reason, message } = containerVerdict(container);
  const { running, terminated } = status?.state ?? {};
  const last = status?.lastState?.terminated;
  const command = [...(spec.command ?? []), ...(spec.args ?? [])].join(" ");
  const ports = spec.ports?.map(
    (port) => `${port.containerPort}/${port.protocol}${port.name ? ` (${port.name})` : ""}`,
  );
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
          ["Image", <code key="image">{spec.image}</code>],
          ["Command", command && <LongText text={command} />],
          ["Started", running && <Ago time={running.startedAt} />],
          ["Ended", terminated && <Termination {...terminated} />],
          ["Restarts", status?.restartCount],
          ["Last termination", last && <Termination {...last} />],
          ["Ports", ports?.join(", ")],
          ["Requests", amounts(spec.resources?.requests)],
          ["Limits", amounts(spec.resources?.limits)],
        ]}
      />
    </div>
  );
}

type Terminated = NonNullable<NonNullable<ContainerStatus["state"]>["terminated"]>;

function Termination({ reason = "Terminated", exitCode, finishedAt }: Terminated) {
  return (
    <>
      {reason}, exit code {exitCode}
      {finishedAt && ", "}
      <Ago time={finishedAt} />
    </>
  );
}
