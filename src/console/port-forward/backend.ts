import type { ForwardRequest } from "../../contract/port-forward.ts";
import { requestJson, type KubeClient } from "../../kube/client.ts";
import { PODS, resourcePath, SERVICES } from "../../kube/paths.ts";
import { badRequest, isAbsent, StatusError } from "../../model/errors.ts";
import type { Pod, Service } from "../../model/object.ts";
import { tcpPortsOfPod, tcpPortsOfService, type TcpPort } from "../../model/ports.ts";
import { selectorText, serviceSelects } from "../../model/selector.ts";
import { readPodIfAllowed } from "../resources/pod.ts";

const PODS_PER_PAGE = 50;

/** Where a forward's connections go. */
export interface Backend {
  name: string;
  port: number;
  /** Undefined for a user who may forward to a pod but not read it. */
  pod: Pod | undefined;
  /** What the target says about the port that was asked for. */
  declared: TcpPort | undefined;
}

interface Search {
  client: KubeClient;
  request: ForwardRequest;
  signal: AbortSignal;
}

/** A Service keeps its `current` pod for as long as that will do. */
export function findBackend(search: Search, current?: string): Promise<Backend> {
  return search.request.resource === "pods" ? podBackend(search) : serviceBackend(search, current);
}

async function podBackend({ client, request, signal }: Search): Promise<Backend> {
  const { name, port } = request;
  const pod = await readPodIfAllowed(client, request, signal);
  if (pod && pod.status?.phase !== "Running") {
    throw new StatusError(409, "NotRunning", `The pod ${name} is not running: ${pod.status?.phase ?? "Pending"}.`);
  }
  return { name, port, pod, declared: pod && tcpPortsOfPod(pod).find((each) => each.port === port) };
}

async function serviceBackend(search: Search, current: string | undefined): Promise<Backend> {
  const { client, request, signal } = search;
  const service = await requestJson<Service>(client, { path: resourcePath(SERVICES, request), signal });
  const selector = service.spec?.selector ?? {};
  if (Object.keys(selector).length === 0) {
    throw badRequest(`The Service ${request.name} has no selector, so there is no pod to forward to.`);
  }
  const declared = tcpPortsOfService(service).find(({ port }) => port === request.port);
  if (!declared) throw badRequest(`The Service ${request.name} has no TCP port ${request.port}.`);

  const { target } = declared;
  let lacking = "";
  for await (const pod of candidates(search, selector, current)) {
    if (!isReady(pod) || !serviceSelects(selector, pod.metadata.labels ?? {})) continue;
    // A name can stand for another number in each pod.
    const port = typeof target === "number" ? target : tcpPortsOfPod(pod).find(({ name }) => name === target)?.port;
    if (port) return { name: pod.metadata.name, port, pod, declared };
    lacking = ` with a port named ${target}`;
  }
  throw new StatusError(409, "NoReadyPod", `The Service ${request.name} has no ready pod${lacking}.`);
}

async function* candidates(
  { client, request: { namespace }, signal }: Search,
  matchLabels: Record<string, string>,
  current: string | undefined,
): AsyncGenerator<Pod> {
  if (current) {
    const pod = await readPodIfAllowed(client, { namespace, name: current }, signal).catch((error: unknown) =>
      isAbsent(error) ? undefined : Promise.reject(error),
    );
    if (pod) yield pod;
  }
  const filter = { labelSelector: selectorText({ matchLabels }), fieldSelector: "status.phase=Running" };
  let next: string | undefined;
  do {
    const page = await requestJson<{ items: Pod[]; metadata: { continue?: string } }>(client, {
      path: resourcePath(PODS, { namespace }),
      query: { ...filter, limit: PODS_PER_PAGE, continue: next },
      signal,
    });
    yield* page.items;
    next = page.metadata.continue;
  } while (next);
}

function isReady({ metadata, status }: Pod): boolean {
  const ready = status?.conditions?.find(({ type }) => type === "Ready");
  return !metadata.deletionTimestamp && ready?.status === "True";
}
