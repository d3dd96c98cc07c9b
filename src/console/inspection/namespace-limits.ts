import type { NamespaceLimits } from "../../contract/inspection.ts";
import type { KubeObject, LimitRange, ResourceQuota } from "../../model/object.ts";
import type { Inquiry } from "../inquiry.ts";
import { readObjects } from "./direct-reads.ts";
import { asPart } from "./parts.ts";

export async function getNamespaceLimits(
  inquiry: Inquiry,
  { namespace }: { namespace: string },
): Promise<NamespaceLimits> {
  const read = async <Full extends KubeObject>(resource: string) => {
    const objects = await readObjects<Full>(inquiry, resource, namespace);
    return objects.map((object) => ({ ...object, metadata: { name: object.metadata.name, namespace } }));
  };
  const [quotas, limitRanges] = await Promise.all([
    asPart(read<ResourceQuota>("resourcequotas")),
    asPart(read<LimitRange>("limitranges")),
  ]);
  return { quotas, limitRanges };
}
