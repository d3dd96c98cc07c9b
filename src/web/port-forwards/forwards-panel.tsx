import { useLive } from "../api/use-live.ts";
import type { ObjectProps } from "../kinds/kind-view.ts";
import { Section } from "../ui/page.tsx";
import { ForwardRows } from "./forward-rows.tsx";

/** The forwards to this pod or Service, if there are any. */
export default function ForwardsPanel({ address }: ObjectProps) {
  const forwards = useLive("portForwards", {}).data?.forwards.filter(
    ({ resource, namespace, name }) =>
      resource === address.resource && namespace === address.namespace && name === address.name,
  );
  if (!forwards?.length) return null;
  return (
    <Section title="Port forwards" count={forwards.length}>
      <ForwardRows forwards={forwards} />
    </Section>
  );
}
