import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server } from "node:net";

export async function listenOnLoopback(port: number): Promise<Server> {
  const server = createServer((socket) => socket.destroy()).listen(port, "127.0.0.1");
  await once(server, "listening");
  return server;
}

/** Below the ephemeral range, so that no outgoing connection takes the port while the API server is stopped. */
export async function findFreePort(): Promise<number> {
  for (let attempt = 1; ; attempt++) {
    const port = randomInt(20_000, 32_000);
    try {
      await once((await listenOnLoopback(port)).close(), "close");
      return port;
    } catch (error) {
      if (attempt === 20) throw new Error("The sandbox found no free port on 127.0.0.1.", { cause: error });
    }
  }
}
