import { lines } from "../../ui/folding.tsx";
import { Facts, Section } from "../../ui/page.tsx";
import type { ObjectProps } from "../kind-view.ts";
import { containerFacts } from "../pod/container-facts.tsx";
import { containersOf } from "../pod/containers.ts";
import { SpecSections } from "../pod/spec-sections.tsx";
import { pairs } from "../spec-text.ts";
import { podTemplateOf } from "./template.ts";

export default function TemplatePanel({ kind, address: { namespace }, object }: ObjectProps) {
  const { metadata, spec } = podTemplateOf(kind.resource, object) ?? {};
  if (!spec) return null;
  return (
    <>
      <Section title="Pod template">
        {(metadata?.labels ?? metadata?.annotations) && (
          <Facts
            facts={[
              ["Labels", lines(pairs(metadata?.labels))],
              ["Annotations", lines(pairs(metadata?.annotations))],
            ]}
          />
        )}
        {containersOf({ metadata: object.metadata, spec }).map(({ role, spec: container }) => (
          <div key={container.name}>
            <div className="card-heading">
              <h3>{container.name}</h3>
              {role && <span className="badge">{role}</span>}
            </div>
            <Facts facts={containerFacts(container, namespace)} />
          </div>
        ))}
      </Section>
      <SpecSections spec={spec} namespace={namespace} />
    </>
  );
}
