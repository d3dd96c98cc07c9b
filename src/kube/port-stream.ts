import { StatusError } from "../model/errors.ts";
import type { KubeClient } from "./client.ts";

/** Nodes have no version 5 of port forwarding, and kubectl's alternative is SPDY inside a WebSocket. */
const PROTOCOL = "v4.channel.k8s.io";
const CHANNEL = { data: 0, error: 1 };
/** Each channel starts with the port's number. */
const PREAMBLE_BYTES = 2;

/** One TCP connection to a port of a pod. It cannot be closed in one direction alone. */
export interface PortStream {
  /** Throws if the node could not connect, or the connection broke. */
  data: AsyncIterable<Buffer>;
  /** Resolves once the bytes have left this process. */
  write(bytes: Uint8Array): Promise<void>;
  close(): void;
}

/** `path` is that of the pod's `portforward` subresource. */
export async function openPortStream(
  client: KubeClient,
  { path, port, signal }: { path: string; port: number; signal: AbortSignal },
): Promise<PortStream> {
  const socket = await client.openSocket({ path, query: { ports: port }, protocols: [PROTOCOL], signal });
  return {
    data: readData(socket.messages, port),
    write: (bytes) => socket.send(Buffer.concat([Buffer.of(CHANNEL.data), bytes])),
    close: () => socket.close(),
  };
}

async function* readData(messages: AsyncIterable<Buffer>, port: number): AsyncGenerator<Buffer> {
  const begun = new Set<number | undefined>();
  for await (const message of messages) {
    const channel = message[0];
    const bytes = message.subarray(begun.has(channel) ? 1 : 1 + PREAMBLE_BYTES);
    begun.add(channel);
    if (bytes.length === 0) continue;
    if (channel === CHANNEL.error) throw explain(bytes.toString(), port);
    yield bytes;
  }
}

function explain(said: string, port: number): StatusError {
  const message = /connection refused/i.test(said) ? `Nothing in the pod listens on port ${port} of localhost.` : said;
  return new StatusError(502, "ForwardFailed", message);
}
