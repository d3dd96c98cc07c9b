import "./port-forwards.css";
import { Button } from "@mantine/core";
import { IconExternalLink } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import type { PortForward } from "../../contract/port-forward.ts";
import { request } from "../api/http.ts";
import { ObjectLink } from "../navigation/links.tsx";
import { useClusterName } from "../navigation/use-search.ts";
import { CopyButton } from "../ui/controls.tsx";
import { Ago } from "../ui/elapsed.tsx";
import { HealthLabel } from "../ui/health.tsx";

const STATES = {
  active: { health: "ok", text: "Active" },
  waiting: { health: "progressing", text: "Waiting" },
  ended: { health: "failing", text: "Ended" },
} as const;

export function ForwardRows({ forwards }: { forwards: PortForward[] }) {
  return (
    <ul className="rows forwards">
      {forwards.map((forward) => (
        <ForwardRow key={forward.id} forward={forward} />
      ))}
    </ul>
  );
}

function ForwardRow({ forward }: { forward: PortForward }) {
  const { id, resource, namespace, name, port, state, reason, backend, connections, lastError, startTime } = forward;
  const cluster = useClusterName();
  const stop = useMutation({ mutationFn: () => request("DELETE", `/api/v1/port-forwards/${id}`, { cluster }) });
  return (
    <li>
      <HealthLabel {...STATES[state]} />
      <ForwardAddress forward={forward} />
      <div className="forward-target">
        <ObjectLink resource={resource} namespace={namespace} name={name}>
          <strong>{name}</strong>:{port}
        </ObjectLink>{" "}
        <span className="muted">
          {resource === "pods" ? "Pod" : "Service"} in {namespace}
          {resource === "services" && backend && (
            <>
              , through{" "}
              <ObjectLink resource="pods" namespace={namespace} name={backend.pod}>
                {backend.pod}:{backend.port}
              </ObjectLink>
            </>
          )}
        </span>
      </div>
      <span className="forward-use muted">
        {connections} {connections === 1 ? "connection" : "connections"} · started <Ago time={startTime} />
      </span>
      <Button size="compact-xs" loading={stop.isPending} onClick={() => stop.mutate()}>
        {state === "ended" ? "Remove" : "Stop"}
      </Button>
      {reason && <p>{reason}</p>}
      {lastError && lastError.message !== reason && (
        <p>
          Last error, <Ago time={lastError.time} />: {lastError.message}
        </p>
      )}
      {stop.error && <p role="alert">It was not stopped: {stop.error.message}</p>}
    </li>
  );
}

export function ForwardAddress({ forward: { url, localPort, state } }: { forward: PortForward }) {
  const address = `localhost:${localPort}`;
  if (state === "ended") return <span className="forward-address mono muted">{address}</span>;
  return (
    <span className="forward-address">
      <a className="link mono" href={url} target="_blank" rel="noopener noreferrer">
        {address}
        <IconExternalLink size={13} aria-hidden />
      </a>
      <CopyButton text={address} label="Copy the address" />
    </span>
  );
}
