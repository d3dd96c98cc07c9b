import { useQuery } from "@tanstack/react-query";
import type { AccessAnswer, AccessQuestion } from "../../contract/cluster.ts";
import { useClusterName } from "../navigation/use-search.ts";
import { getJson } from "./http.ts";

/** Whether to offer an action; undefined until known. The server decides again when the action is taken. */
export function useAccess(question: AccessQuestion): AccessAnswer | undefined {
  const cluster = useClusterName();
  const { data, error } = useQuery({
    queryKey: ["access", cluster, question],
    queryFn: () => getJson<AccessAnswer>("/api/v1/access", { cluster, ...question }),
    refetchInterval: (query) => (query.state.error ? 5000 : false),
  });
  return error ? { allowed: false, reason: `Your rights could not be checked: ${error.message}` } : data;
}
