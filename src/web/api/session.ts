import { QueryClient, useQuery } from "@tanstack/react-query";
import type { Session } from "../../contract/cluster.ts";
import { getJson } from "./http.ts";
import { LiveSocket } from "./live-socket.ts";

/** How soon a changed kubeconfig shows in the list of contexts. */
const SESSION_REFRESH_MS = 5000;

// The console is on loopback, so it answers even when the browser believes that it is offline.
export const queryClient = new QueryClient({
  defaultOptions: { queries: { retry: false, networkMode: "always" }, mutations: { networkMode: "always" } },
});

const refreshSession = () => void queryClient.invalidateQueries({ queryKey: ["session"] });

// A browser does not say why a socket failed. The session's answer tells a wrong secret from a stopped console.
export const liveSocket = new LiveSocket(refreshSession);

export function reconnect(): void {
  refreshSession();
  liveSocket.connect();
}

export function useSessionQuery() {
  return useQuery({
    queryKey: ["session"],
    queryFn: () => getJson<Session>("/api/v1/session"),
    refetchInterval: SESSION_REFRESH_MS,
  });
}
