import { randomUUID } from "node:crypto";
import type { Socket } from "node:net";
import type { ForwardRequest, PortForward } from "../../contract/port-forward.ts";
import type { KubeClient } from "../../kube/client.ts";
import { PODS, resourcePath } from "../../kube/paths.ts";
import { openPortStream, type PortStream } from "../../kube/port-stream.ts";
import { hasCode, messageOf } from "../../model/errors.ts";
import { webSchemeOf } from "../../model/ports.ts";
import { refuseSimulated } from "../resources/pod.ts";
import { recheck, type RightsCheck } from "../terminal/stream-rights.ts";
import { findBackend, type Backend } from "./backend.ts";
import { listenOnLoopback, type LocalPort } from "./local-port.ts";
import { relay } from "./relay.ts";

export const MAX_CONNECTIONS = 128;

export interface ForwardOptions {
  client: KubeClient;
  requireRights: RightsCheck;
  recheckMs: number;
  onChange: () => void;
}

type State = { name: "active"; backend: Backend } | { name: "waiting" | "ended"; reason: string };

/** A local port whose every connection becomes a stream of its own to a pod, so that one failure ends no other. */
export class Forward {
  readonly id = randomUUID();
  readonly #request: ForwardRequest;
  readonly #options: ForwardOptions;
  readonly #startTime = new Date().toISOString();
  readonly #stopped = new AbortController();
  /** With the pod of each, which can be one that a Service has since left. */
  readonly #connections = new Map<Socket, string | undefined>();
  #state: State = { name: "waiting", reason: "Starting." };
  #local: (LocalPort & { url: string }) | undefined;
  #lastError: PortForward["lastError"];
  #refreshing: Promise<void> | undefined;

  constructor(request: ForwardRequest, options: ForwardOptions) {
    this.#request = request;
    this.#options = options;
  }

  /** Rejects, with no port open, unless connections could be forwarded now. */
  async start(): Promise<PortForward> {
    const { client, recheckMs: everyMs } = this.#options;
    const { signal } = this.#stopped;
    const backend = await this.#findBackend();
    if (backend.pod) await refuseSimulated(client, backend.pod, "ports", signal);
    const local = await listenOnLoopback(this.#request.localPort ?? 0, (socket) => void this.#serve(socket));
    if (signal.aborted) local.close();
    signal.throwIfAborted();
    // Not 127.0.0.1: a console may use this port on another day, and a pod's page must not share its origin.
    const url = `${webSchemeOf(backend.declared ?? { port: backend.port })}://localhost:${local.port}/`;
    this.#local = { ...local, url };
    this.#enter({ name: "active", backend });
    const check = () => Promise.all([this.#refresh(), this.#dropRefusedConnections()]);
    recheck(check, { everyMs, signal, onFailure: (error) => this.#noteError(error) });
    return this.#describe(this.#local);
  }

  /** Undefined until it has started. */
  describe(): PortForward | undefined {
    return this.#local && this.#describe(this.#local);
  }

  stop(): void {
    this.#stopped.abort();
    this.#local?.close();
    for (const socket of this.#connections.keys()) cut(socket);
  }

  #describe({ port, url }: { port: number; url: string }): PortForward {
    const state = this.#state;
    return {
      ...this.#request,
      id: this.id,
      localPort: port,
      url,
      state: state.name,
      reason: state.name === "active" ? "" : state.reason,
      backend: state.name === "active" ? { pod: state.backend.name, port: state.backend.port } : undefined,
      connections: this.#connections.size,
      lastError: this.#lastError,
      startTime: this.#startTime,
    };
  }

  async #findBackend(): Promise<Backend> {
    const { client, requireRights } = this.#options;
    const request = this.#request;
    const current = this.#state.name === "active" ? this.#state.backend.name : undefined;
    // Without the right, that is the answer, whatever state the pod is in.
    if (request.resource === "pods") await requireRights(request);
    const backend = await findBackend({ client, request, signal: this.#stopped.signal }, current);
    await requireRights({ namespace: request.namespace, name: backend.name });
    return backend;
  }

  #refresh(): Promise<void> {
    this.#refreshing ??= this.#findBackend()
      .then(
        (backend) => this.#enter({ name: "active", backend }),
        (error: unknown) => this.#enter({ name: hasCode(error, 403) ? "ended" : "waiting", reason: messageOf(error) }),
      )
      .finally(() => (this.#refreshing = undefined));
    return this.#refreshing;
  }

  #enter(state: State): void {
    if (this.#stopped.signal.aborted) return;
    this.#state = state;
    if (state.name === "ended") this.stop();
    this.#options.onChange();
  }

  async #dropRefusedConnections(): Promise<void> {
    const { namespace } = this.#request;
    const checks = [...this.#connections].map(async ([socket, name]) => {
      if (name) await this.#options.requireRights({ namespace, name }).catch(() => cut(socket));
    });
    await Promise.all(checks);
  }

  async #serve(socket: Socket): Promise<void> {
    // A client that goes away is no fault of the forward's.
    socket.on("error", () => {});
    if (this.#connections.size >= MAX_CONNECTIONS) {
      this.#noteError(`A connection was refused, because ${MAX_CONNECTIONS} were open.`);
      return cut(socket);
    }
    const closed = new AbortController();
    this.#connections.set(socket, undefined);
    this.#options.onChange();
    socket.once("close", () => {
      closed.abort();
      this.#connections.delete(socket);
      this.#options.onChange();
    });
    try {
      // The pod may have gone since it was last looked at, or one may have come.
      const remote = await this.#connect(socket, closed.signal).catch(async () => {
        closed.signal.throwIfAborted();
        await this.#refresh();
        return this.#connect(socket, closed.signal);
      });
      await relay(socket, remote, closed.signal);
    } catch (error) {
      if (!socket.destroyed) this.#noteError(error);
      cut(socket);
    }
  }

  async #connect(socket: Socket, signal: AbortSignal): Promise<PortStream> {
    const state = this.#state;
    if (state.name !== "active") throw new Error(state.reason);
    const { name, port } = state.backend;
    const pod = { namespace: this.#request.namespace, name };
    if (this.#connections.has(socket)) this.#connections.set(socket, name);
    await this.#options.requireRights(pod);
    const path = resourcePath(PODS, { ...pod, subresource: "portforward" });
    return openPortStream(this.#options.client, { path, port, signal });
  }

  #noteError(error: unknown): void {
    this.#lastError = { message: messageOf(error), time: new Date().toISOString() };
    this.#options.onChange();
  }
}

/** With a reset, so that the client cannot take a broken answer for a whole one. */
function cut(socket: Socket): void {
  if (socket.destroyed) return;
  // A socket that is already being shut down cannot be reset.
  if (socket.writableEnded) socket.destroy();
  else socket.resetAndDestroy();
}
