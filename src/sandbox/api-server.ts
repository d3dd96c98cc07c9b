import { readText, type KubeClient } from "../kube/client.ts";
import type { Namespaces } from "./real-node/namespaces.ts";
import { relayPort } from "./real-node/port-relay.ts";
import type { Daemon, Supervisor } from "./supervisor.ts";

export interface ApiServerOptions {
  supervisor: Supervisor;
  client: KubeClient;
  command: string[];
  port: number;
  namespaces: Namespaces | undefined;
}

/** The API server, and the relay that carries its port out of a private network. Stopped, the port refuses. */
export class ApiServer {
  readonly #options: ApiServerOptions;
  #daemons: Daemon[] = [];

  constructor(options: ApiServerOptions) {
    this.#options = options;
  }

  async start(signal?: AbortSignal): Promise<void> {
    const { supervisor, client, command, port, namespaces } = this.#options;
    if (this.#daemons.length === 0) {
      this.#daemons.push(supervisor.start("kube-apiserver", namespaces?.inNetwork(command) ?? command));
      if (namespaces) this.#daemons.push(await relayPort(supervisor, namespaces, port));
    }
    const answers = async (path: string, signal: AbortSignal) =>
      (await readText(await client.request({ path, signal }))) !== "";
    await supervisor.waitFor(
      "kube-apiserver",
      async (signal) => (await answers("/readyz", signal)) && answers("/api/v1/namespaces/default", signal),
      { signal },
    );
  }

  async stop(): Promise<void> {
    await Promise.all(this.#daemons.splice(0).map((daemon) => daemon.stop()));
  }
}
