import { IconMapOff } from "@tabler/icons-react";
import type { ReactNode } from "react";
import type { Kind } from "../../model/kind.ts";
import { ListLink } from "../navigation/links.tsx";
import { Page } from "../ui/page.tsx";
import { State } from "../ui/states.tsx";
import { useCluster } from "./cluster-context.ts";
import { searchKinds } from "./kind-search.ts";

/** Resolves the resource in an address, or explains that the cluster has none by that name. */
export function WithKind({ resource = "", children }: { resource?: string; children: (kind: Kind) => ReactNode }) {
  const { kinds } = useCluster();
  const kind = kinds.byResource(resource);
  if (kind) return children(kind);
  const [closest] = searchKinds(kinds.listable, resource);
  return (
    <Page title={resource}>
      <State icon={IconMapOff} title="This cluster does not serve that kind">
        <p>
          Its definition may not be installed here, or may have been removed. This page opens as soon as it appears.
        </p>
        {closest && (
          <ListLink resource={closest.resource} className="link">
            Go to {closest.resource}
          </ListLink>
        )}
      </State>
    </Page>
  );
}
