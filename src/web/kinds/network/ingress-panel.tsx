import type { ReactNode } from "react";
import { backendKey, type BackendTarget } from "../../../contract/inspection.ts";
import type { Ingress } from "../../../model/object.ts";
import { useLive } from "../../api/use-live.ts";
import { ReferenceLink } from "../../navigation/links.tsx";
import { ExternalLink } from "../../ui/external-link.tsx";
import { HealthLabel } from "../../ui/health.tsx";
import { Section } from "../../ui/page.tsx";
import { ReadingNote } from "../../ui/reading-note.tsx";
import { Table, TableRow } from "../../ui/table.tsx";
import type { ObjectProps } from "../kind-view.ts";
import { linkTo } from "../references.tsx";
import { ingressAddress } from "./addresses.ts";

type Backend = NonNullable<Ingress["spec"]>["defaultBackend"];

export default function IngressPanel({ address: { namespace = "", name }, object }: ObjectProps) {
  const ingress = object as Ingress;
  const { rules = [], tls = [], defaultBackend } = ingress.spec ?? {};
  const { data, problem } = useLive("ingressBackends", { namespace, name });
  const routes = rules.flatMap(({ host, http }) =>
    (http?.paths ?? [undefined]).map((route) => ({ host, ...route, backend: route?.backend ?? defaultBackend })),
  );

  function backendCells({ service, resource }: Backend = {}): ReactNode[] {
    if (resource) {
      const to = { group: resource.apiGroup ?? "", kind: resource.kind, name: resource.name, namespace };
      return [<ReferenceLink key="to" to={to}>{`${resource.kind}/${resource.name}`}</ReferenceLink>, undefined];
    }
    if (!service) return ["The controller's default", undefined];
    const target = data?.targets[backendKey(service)];
    return [
      <span key="to">
        {linkTo("services", service.name, namespace)}:{service.port?.name || service.port?.number}
      </span>,
      target && <Target target={target} />,
    ];
  }

  return (
    <>
      <Section title="Rules" count={routes.length || undefined}>
        <Table headings={["Host", "Path", "Backend", "Endpoints"]}>
          {routes.map(({ host, path, pathType, backend }, index) => (
            <TableRow
              key={index}
              cells={[
                host ? <ExternalLink href={ingressAddress(ingress, host, path)}>{host}</ExternalLink> : "Any host",
                <span key="path">
                  <code>{path}</code> <span className="muted">{pathType ?? "Any"}</span>
                </span>,
                ...backendCells(backend),
              ]}
            />
          ))}
          <TableRow cells={["Default backend", undefined, ...backendCells(defaultBackend)]} />
        </Table>
        {(problem ?? data?.problem) && <ReadingNote data={data} problem={problem} />}
      </Section>
      {tls.length > 0 && (
        <Section title="TLS" count={tls.length}>
          <Table headings={["Hosts", "Secret"]}>
            {tls.map(({ hosts, secretName }, index) => (
              <TableRow
                key={index}
                cells={[
                  hosts?.join(", ") || "Any host",
                  linkTo("secrets", secretName, namespace) ?? "None: routed by SNI",
                ]}
              />
            ))}
          </Table>
        </Section>
      )}
    </>
  );
}

function Target({ target }: { target: BackendTarget }) {
  if (target.state === "external") return "An external name";
  if (target.state !== "found") {
    return <HealthLabel health="failing" text={target.state === "no service" ? "No such Service" : "No such port"} />;
  }
  const { ready, addresses } = target;
  if (ready === 0) return <HealthLabel health="failing" text="None ready" />;
  const text = `${addresses.join(", ")}${ready > addresses.length ? ` and ${ready - addresses.length} more` : ""}`;
  return <HealthLabel health="ok" text={text} title={text} />;
}
