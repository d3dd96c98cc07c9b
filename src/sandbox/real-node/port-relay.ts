import { listenOnLoopback } from "../ports.ts";
import type { Daemon, Supervisor } from "../supervisor.ts";
import type { Namespaces } from "./namespaces.ts";

/** Source text, because it must run alike from the bundle and from the tests. */
const RELAY = `
const { connect } = require("node:net");
process.on("message", (port, server) => {
  server.on("connection", (outer) => {
    const inner = connect({ port, host: "127.0.0.1", noDelay: true });
    for (const [from, to] of [[outer, inner], [inner, outer]]) {
      from.allowHalfOpen = true;
      from.on("error", () => to.destroy()).pipe(to);
    }
    outer.setNoDelay(true);
  });
});
`;

/**
 * Makes `port` of the private network's loopback answer on ours too. A socket stays in the network where it was made,
 * so we listen here and pass the listener, over a Unix socket, to a process in there. No traffic crosses this process.
 */
export async function relayPort(supervisor: Supervisor, namespaces: Namespaces, port: number): Promise<Daemon> {
  const server = await listenOnLoopback(port);
  try {
    const relay = supervisor.start("port-relay", namespaces.inNetwork([process.execPath, "-e", RELAY]), { ipc: true });
    await new Promise<void>((resolve, reject) => {
      relay.process.send(port, server, (error) => (error ? reject(error) : resolve()));
    });
    return relay;
  } finally {
    server.close();
  }
}
