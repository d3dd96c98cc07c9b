import { StatusError } from "../model/errors.ts";
import type { KubeClient } from "./client.ts";
import { errorFromStatus, type Status } from "./status.ts";

/** In both, a message's first byte names its channel. Version 5 adds the closing of one channel. */
const V5 = "v5.channel.k8s.io";
const V4 = "v4.channel.k8s.io";
const CHANNEL = { stdin: 0, stdout: 1, stderr: 2, status: 3, resize: 4, close: 255 };

export interface ExecRequest {
  /** Of the pod's `exec` subresource. */
  path: string;
  container: string | undefined;
  /** The program and its arguments. No shell reads them. */
  command: string[];
  /** With a terminal there is input, and all output is `stdout`. */
  tty?: boolean;
  signal?: AbortSignal;
}

export type ExecEvent = { type: "stdout" | "stderr"; bytes: Buffer } | { type: "exit"; code: number };

export interface Execution {
  /** Ends with `exit`, or else throws: the program could not be started, or the connection broke. */
  events: AsyncIterable<ExecEvent>;
  /** Resolves once the bytes have left this process. */
  write(bytes: Uint8Array): Promise<void>;
  resize(size: { columns: number; rows: number }): Promise<void>;
  /** Ends the input and disconnects. Kubernetes does not stop the program for that. */
  close(): void;
}

/** Runs a program in a container. */
export async function exec(client: KubeClient, request: ExecRequest): Promise<Execution> {
  const { path, container, command, tty = false, signal } = request;
  const query = { container, command, tty, stdin: tty, stdout: true, stderr: !tty };
  const socket = await client.openSocket({ path, query, protocols: [V5, V4], signal });
  const send = (channel: number, bytes: Uint8Array) => socket.send(Buffer.concat([Buffer.of(channel), bytes]));
  return {
    events: readEvents(socket.messages),
    write: (bytes) => send(CHANNEL.stdin, bytes),
    resize: ({ columns, rows }) => send(CHANNEL.resize, Buffer.from(JSON.stringify({ Width: columns, Height: rows }))),
    close() {
      if (tty && socket.protocol === V5) void send(CHANNEL.close, Buffer.of(CHANNEL.stdin));
      socket.close();
    },
  };
}

async function* readEvents(messages: AsyncIterable<Buffer>): AsyncGenerator<ExecEvent, void, void> {
  for await (const message of messages) {
    const [channel, bytes] = [message[0], message.subarray(1)];
    if (bytes.length === 0) continue;
    if (channel === CHANNEL.stdout) yield { type: "stdout", bytes };
    if (channel === CHANNEL.stderr) yield { type: "stderr", bytes };
    if (channel === CHANNEL.status) return yield { type: "exit", code: exitCodeOf(bytes.toString()) };
  }
  throw new StatusError(502, "BadGateway", "The connection to the container closed before its program had ended.");
}

interface ExecStatus extends Status {
  status?: string;
  details?: Status["details"] & { causes?: { reason?: string; message?: string }[] };
}

function exitCodeOf(text: string): number {
  let status: ExecStatus;
  try {
    status = { ...(JSON.parse(text) as ExecStatus) };
  } catch {
    status = { message: text };
  }
  if (status.status === "Success") return 0;
  const code = Number(status.details?.causes?.find(({ reason }) => reason === "ExitCode")?.message);
  if (Number.isInteger(code)) return code;
  // The fault is the node's, and each server on the way has put the same words in front of it.
  const message = status.message?.replaceAll("Internal error occurred: ", "");
  throw errorFromStatus({ code: 502, reason: "ExecFailed", message });
}
