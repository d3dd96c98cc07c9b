import type { AccessAnswer } from "../../contract/cluster.ts";
import { useAccess } from "../api/use-access.ts";

/** A stream over a WebSocket needs two verbs. Without a `name`, the answer is for any pod of the namespace. */
export function useStreamAccess(
  subresource: "exec" | "portforward",
  { namespace, name }: { namespace?: string; name?: string },
): AccessAnswer | undefined {
  const create = useAccess({ verb: "create", resource: "pods", subresource, namespace, name });
  const get = useAccess({ verb: "get", resource: "pods", subresource, namespace, name });
  return create?.allowed ? get : create;
}
