import { LIVE_PROTOCOL, SECRET_PROTOCOL_PREFIX } from "../../contract/socket.ts";
import { consoleUrl } from "./http.ts";
import { launchSecret } from "./launch-secret.ts";

/** A WebSocket to the console, with the launch secret. */
export function openSocket(pathAndQuery: string): WebSocket {
  const url = consoleUrl(pathAndQuery);
  url.protocol = url.protocol.replace("http", "ws");
  const secret = btoa(launchSecret()).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return new WebSocket(url, [LIVE_PROTOCOL, SECRET_PROTOCOL_PREFIX + secret]);
}
