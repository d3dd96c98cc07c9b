import { useDebouncedValue } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import type { Validity } from "../../contract/deploy.ts";
import { appNameFault } from "../../model/deploy/app-spec.ts";
import { postJson } from "../api/http.ts";
import { useClusterName } from "../navigation/use-search.ts";
import { namespaceFault } from "./draft.ts";

export const TYPING_PAUSE_MS = 300;
const TAKEN_RECHECK_MS = 3000;

/** Whether a well-formed name is in use. A failed check stops nobody: deploying decides. */
export function useNameCheck(name: string, namespace: string): { taken: boolean; error: Error | null } {
  const cluster = useClusterName();
  const [settled] = useDebouncedValue(`${namespace}/${name}`, TYPING_PAUSE_MS);
  const { data, error } = useQuery({
    queryKey: ["app-name", cluster, namespace, name],
    queryFn: () => postJson<Validity>("/api/v1/appdeployment/validate/name", { cluster }, { name, namespace }),
    enabled: settled === `${namespace}/${name}` && !appNameFault(name) && !namespaceFault(namespace),
    refetchInterval: ({ state }) => state.data?.valid === false && TAKEN_RECHECK_MS,
    gcTime: 0,
  });
  return { taken: !error && data?.valid === false, error };
}
