import type { Endpoint } from "../../../contract/inspection.ts";
import type { Health } from "../../../model/health/verdict.ts";
import { serviceFacts } from "../../../model/kinds/service.ts";
import type { Service } from "../../../model/object.ts";
import { useLive } from "../../api/use-live.ts";
import { ListLink, ReferenceLink } from "../../navigation/links.tsx";
import { RelatedList } from "../../object/related-rows.tsx";
import { ExternalLink } from "../../ui/external-link.tsx";
import { lines, useFolding } from "../../ui/folding.tsx";
import { HealthLabel } from "../../ui/health.tsx";
import { Facts, Section, SectionNote, type Fact } from "../../ui/page.tsx";
import { ReadingNote } from "../../ui/reading-note.tsx";
import { Table, TableRow } from "../../ui/table.tsx";
import type { ObjectProps } from "../kind-view.ts";
import { linkTo } from "../references.tsx";
import { pairs } from "../spec-text.ts";
import { webAddress, webScheme } from "./addresses.ts";

const ENDPOINTS_AT_FIRST = 10;

export default function ServicePanel({ address: { namespace = "", name }, object }: ObjectProps) {
  const service = object as Service;
  const isAlias = service.spec?.type === "ExternalName";
  const labels = isAlias ? "" : pairs(service.spec?.selector).join(",");
  return (
    <>
      <Ports service={service} />
      {!isAlias && <Endpoints namespace={namespace} name={name} selects={labels !== ""} />}
      {labels && (
        <Section
          title="Pods"
          aside={
            <ListLink resource="pods" search={{ namespace, labels }} className="link">
              Open as a list
            </ListLink>
          }
        >
          <RelatedList
            query={{ resource: "pods", namespaces: [namespace], labelSelector: labels }}
            none={`No pod has the labels ${labels}.`}
          />
        </Section>
      )}
      <Section title="Routing">
        <Facts facts={routingFacts(service)} />
      </Section>
    </>
  );
}

function Ports({ service }: { service: Service }) {
  const ports = service.spec?.ports ?? [];
  if (ports.length === 0) return null;
  return (
    <Section title="Ports" count={ports.length}>
      <Table headings={["Port", "Name", "Target port", "Node port", "App protocol"]}>
        {ports.map(({ port, protocol, name, targetPort, nodePort, appProtocol }, index) => (
          <TableRow key={index} cells={[`${port}/${protocol}`, name, targetPort, nodePort, appProtocol]} />
        ))}
      </Table>
    </Section>
  );
}

const STATES: Record<Endpoint["state"], [Health, string]> = {
  ready: ["ok", "Ready"],
  unready: ["failing", "Not ready"],
  terminating: ["progressing", "Terminating"],
};

function Endpoints({ namespace, name, selects }: { namespace: string; name: string; selects: boolean }) {
  const { data, problem } = useLive("serviceEndpoints", { namespace, name });
  const [shown, button] = useFolding(data?.endpoints ?? [], ENDPOINTS_AT_FIRST);
  const why = selects ? "No pod that it selects has an address." : "It has no selector, so they must be made for it.";
  return (
    <Section
      title="Endpoints"
      count={data?.total || undefined}
      aside={data && data.total > 0 && `${data.ready} of ${data.total} ready`}
    >
      {shown.length > 0 && (
        <Table headings={["Address", "State", "Ports", "Target", "Node", "EndpointSlice"]}>
          {shown.map(({ address, state, ports, target, node, zone, slice }, index) => (
            <TableRow
              key={index}
              cells={[
                address,
                <HealthLabel key="state" health={STATES[state][0]} text={STATES[state][1]} />,
                ports.map((each) => `${each.port ?? "all"}${each.name && ` (${each.name})`}`).join(", "),
                target && <ReferenceLink to={target} />,
                (node ?? zone) && (
                  <>
                    {linkTo("nodes", node)} {zone && <span className="muted">zone {zone}</span>}
                  </>
                ),
                linkTo("endpointslices.discovery.k8s.io", slice, namespace),
              ]}
            />
          ))}
        </Table>
      )}
      {button}
      {data && data.total > data.endpoints.length && (
        <SectionNote>These are the first {data.endpoints.length}, with those that are not ready ahead.</SectionNote>
      )}
      <ReadingNote
        data={data}
        problem={problem}
        none={data?.total === 0 && `No endpoints, so traffic goes nowhere. ${why}`}
      />
    </Section>
  );
}

function routingFacts(service: Service): Fact[] {
  const { metadata, spec = {}, status } = service;
  const external = serviceFacts(service).externalHosts.flatMap((host) =>
    (spec.ports ?? []).map((port) => {
      const scheme = webScheme(port);
      return (
        <ExternalLink key={port.port} href={scheme && webAddress(scheme, host, "", port.port)}>
          {`${host.includes(":") ? `[${host}]` : host}:${port.port}`}
        </ExternalLink>
      );
    }),
  );
  const affinitySeconds = spec.sessionAffinityConfig?.clientIP?.timeoutSeconds;
  const modes = new Set(status?.loadBalancer?.ingress?.flatMap(({ ipMode }) => ipMode ?? []));
  return [
    ["DNS name", <code key="dns">{`${metadata.name}.${metadata.namespace}.svc`}</code>],
    ["Alias of", spec.externalName],
    ["External", lines(external)],
    ["Cluster IPs", (spec.clusterIPs?.length ?? 0) > 1 && spec.clusterIPs?.join(", ")],
    ["IP families", spec.ipFamilies && `${spec.ipFamilies.join(", ")} (${spec.ipFamilyPolicy})`],
    ["Session affinity", affinitySeconds ? `${spec.sessionAffinity}, for ${affinitySeconds}s` : spec.sessionAffinity],
    ["Internal traffic", spec.internalTrafficPolicy],
    ["External traffic", spec.externalTrafficPolicy],
    ["Distribution", spec.trafficDistribution],
    ["Pods not ready", spec.publishNotReadyAddresses && "Get traffic too"],
    ["Health check port", spec.healthCheckNodePort],
    ["Balancer class", spec.loadBalancerClass],
    ["Balancer IP asked", spec.loadBalancerIP],
    ["Balancer IP mode", [...modes].join(", ")],
    ["Allowed sources", spec.loadBalancerSourceRanges?.join(", ")],
  ];
}
