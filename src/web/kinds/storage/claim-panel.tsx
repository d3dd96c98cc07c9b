import type { PersistentVolumeClaim } from "../../../model/object.ts";
import { selectorText } from "../../../model/selector.ts";
import { useLive } from "../../api/use-live.ts";
import { ReferenceLink } from "../../navigation/links.tsx";
import { RowGroupSection } from "../../object/related-rows.tsx";
import { Facts, Section } from "../../ui/page.tsx";
import type { ObjectProps } from "../kind-view.ts";
import { amountsText } from "../spec-text.ts";

export default function ClaimPanel({ address: { namespace = "", name }, object }: ObjectProps) {
  const { spec, status } = object as PersistentVolumeClaim;
  const { data: users, problem } = useLive("claimUsers", { namespace, name });
  const source = spec?.dataSourceRef ?? spec?.dataSource;
  return (
    <>
      <RowGroupSection title="Used by" resource="pods" group={users} problem={problem} none="No pod mounts it." />
      <Section title="Request">
        <Facts
          facts={[
            ["Storage", spec?.resources?.requests?.storage],
            ["Access modes", spec?.accessModes?.join(", ")],
            ["Volume selector", selectorText(spec?.selector)],
            [
              "Data source",
              source && (
                <ReferenceLink
                  to={{
                    ...source,
                    group: source.apiGroup ?? "",
                    namespace: spec?.dataSourceRef?.namespace ?? namespace,
                  }}
                >
                  {source.kind}/{source.name}
                </ReferenceLink>
              ),
            ],
            ["Allocated", amountsText(status?.allocatedResources)],
            ["Resizing", amountsText(status?.allocatedResourceStatuses)],
          ]}
        />
      </Section>
    </>
  );
}
