import { addAbortListener, on } from "node:events";
import type { IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import { WebSocket } from "ws";
import { StatusError } from "../../model/errors.ts";
import type { KubeSocket } from "../client.ts";
import type { HttpRequest } from "./request.ts";
import { readFailure } from "./response.ts";

/** Kubernetes writes 32 KiB at a time. */
const MAX_MESSAGE_BYTES = 4 * 1024 * 1024;
/** With this many unread, we stop reading, and TCP slows the sender. */
const MAX_UNREAD_MESSAGES = 8;
const CLOSED_WITHOUT_NOTICE = 1006;

export interface Upgrade extends Pick<HttpRequest, "path" | "headers"> {
  server: string;
  protocols: string[];
  handshakeMs: number;
  keepAliveMs: number;
  /** Any of these ends the socket, at any time. */
  signals: AbortSignal[];
}

/** Turns a connection that is ready for HTTP into a WebSocket. */
export async function upgrade(connection: Socket, options: Upgrade): Promise<KubeSocket> {
  const { server, signals } = options;
  const socket = new WebSocket(new URL(server).origin, options.protocols, {
    createConnection: () => connection,
    perMessageDeflate: false,
    maxPayload: MAX_MESSAGE_BYTES,
    finishRequest(request) {
      // Not taken from the URL: a proxy that forwards requests is given the server's whole address as the path.
      request.path = options.path;
      for (const [name, value] of Object.entries(options.headers)) if (value) request.setHeader(name, value);
      request.end();
    },
  });
  // Errors reach the caller through the handshake, and then through the messages.
  socket.on("error", () => {});
  const listeners = signals.map((signal) => addAbortListener(signal, () => socket.terminate()));
  let closeCode: number | undefined;
  socket.once("close", (code) => {
    closeCode = code;
    for (const listener of listeners) listener[Symbol.dispose]();
  });
  // Before the handshake ends, since the first message can come in the same packet.
  const received = on(socket, "message", { close: ["close"], highWaterMark: MAX_UNREAD_MESSAGES });

  await handshake(socket, options);
  keepAlive(socket, options.keepAliveMs);

  const broken = (cause?: unknown): unknown =>
    signals.find(({ aborted }) => aborted)?.reason ??
    new StatusError(502, "BadGateway", `The connection to ${server} was lost.`, { cause });

  async function* messages(): AsyncGenerator<Buffer> {
    try {
      for await (const [message] of received) yield message as Buffer;
    } catch (error) {
      throw broken(error);
    } finally {
      close();
    }
    if (closeCode === CLOSED_WITHOUT_NOTICE) throw broken();
  }

  function close(): void {
    void received.return?.();
    socket.close(1000);
    // The other side's answer may be behind messages that nobody will read.
    socket.resume();
  }

  return {
    protocol: socket.protocol,
    messages: messages(),
    send: (message) => new Promise((resolve) => socket.send(message, () => resolve())),
    close,
  };
}

async function handshake(socket: WebSocket, { server, handshakeMs }: Upgrade): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  try {
    await new Promise<void>((resolve, reject) => {
      const timeout = new StatusError(504, "Timeout", `${server} did not answer in time. It may be overloaded.`);
      timer = setTimeout(() => reject(timeout), handshakeMs);
      socket.once("open", resolve).once("error", reject);
      socket.once("unexpected-response", (_request, answer) => void explainRefusal(server, answer).then(reject));
    });
  } catch (error) {
    socket.terminate();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

async function explainRefusal(server: string, answer: IncomingMessage): Promise<StatusError> {
  const { statusCode: status = 502, headers } = answer;
  if (status >= 300) return readFailure(server, { status, headers, body: answer });
  return new StatusError(
    502,
    "BadGateway",
    `${server} did not open a WebSocket. A proxy on the way may not pass them.`,
  );
}

/**
 * Pings only into silence. A ping that reaches a peer which has finished sending makes it reset the connection, and
 * what we have not read yet is lost. No answer is awaited: the peer reads no pings while its process reads no input.
 */
function keepAlive(socket: WebSocket, everyMs: number): void {
  const timer = setInterval(() => socket.isPaused || socket.ping(), everyMs);
  socket.on("message", () => timer.refresh()).once("close", () => clearInterval(timer));
}
