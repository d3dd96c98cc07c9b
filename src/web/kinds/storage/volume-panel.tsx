import type { PersistentVolume } from "../../../model/object.ts";
import { Ago } from "../../ui/elapsed.tsx";
import { lines } from "../../ui/folding.tsx";
import { Facts, Section } from "../../ui/page.tsx";
import { volumeSource } from "../fields.ts";
import type { ObjectProps } from "../kind-view.ts";
import { fieldLines } from "../references.tsx";
import { nodeTermText } from "../spec-text.ts";

export default function VolumePanel({ object }: ObjectProps) {
  const { spec, status } = object as PersistentVolume;
  const { capacity: _capacity, claimRef: _claim, nodeAffinity, mountOptions, ...rest } = spec ?? {};
  const { type, fields } = volumeSource(rest);
  const terms = nodeAffinity?.required?.nodeSelectorTerms.map(
    (term, index) => `${index > 0 ? "or " : ""}${nodeTermText(term)}`,
  );
  return (
    <Section title="Source">
      <Facts
        facts={[
          ["Type", type],
          ["Settings", fieldLines(fields)],
          ["Mount options", mountOptions?.join(", ")],
          ["Node affinity", lines(terms)],
          [
            `${status?.phase ?? "Pending"} since`,
            status?.lastPhaseTransitionTime && <Ago time={status.lastPhaseTransitionTime} />,
          ],
          ["Message", status?.message],
        ]}
      />
    </Section>
  );
}
