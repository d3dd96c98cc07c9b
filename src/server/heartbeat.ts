import type { WebSocket } from "ws";
import { HEARTBEAT_MS } from "../contract/socket.ts";

/** Keeps proxies from dropping a quiet socket, and ends one whose browser has gone. */
export function startHeartbeat(socket: WebSocket): void {
  // A browser answers pings by itself, even in a frozen tab; it cannot see them, hence the message as well.
  let answered = true;
  socket.on("pong", () => (answered = true));
  const timer = setInterval(() => {
    if (!answered) return socket.terminate();
    answered = false;
    socket.ping();
    socket.send(JSON.stringify({ type: "heartbeat" }));
  }, HEARTBEAT_MS);
  socket.on("close", () => clearInterval(timer));
}
