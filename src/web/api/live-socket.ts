import type { ClientMessage, ServerMessage } from "../../contract/live.ts";
import { HEARTBEAT_MS, LIVE_PATH } from "../../contract/socket.ts";
import { backoffMs } from "../../model/backoff.ts";
import type { Problem } from "../../model/errors.ts";
import { parseJson } from "../../model/json.ts";
import { CONSOLE_UNREACHABLE } from "./http.ts";
import { openSocket } from "./open-socket.ts";

const RECONNECT = { firstMs: 400, maxMs: 5000 };

interface Listener {
  onData(data: unknown): void;
  onProblem(problem: Problem): void;
}

/** One id on the socket. */
export interface Channel {
  /** Starts the subscription, or replaces it under the same id. */
  subscribe(subscription: unknown): void;
  close(): void;
}

/** The tab's one WebSocket. Subscriptions outlive a connection: each new one gets them all again. */
export class LiveSocket {
  readonly #channels = new Map<number, { listener: Listener; subscription: unknown }>();
  readonly #onLost: () => void;
  #socket: WebSocket | undefined;
  #lastId = 0;
  #failures = 0;
  /** While connected, the deadline for the next message; otherwise, the next attempt. */
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(onLost: () => void) {
    this.#onLost = onLost;
  }

  open(listener: Listener): Channel {
    const id = ++this.#lastId;
    return {
      subscribe: (subscription) => {
        this.#channels.set(id, { listener, subscription });
        if (this.#socket) this.#send({ type: "subscribe", id, subscription });
        else if (this.#timer === undefined) this.connect();
        else listener.onProblem(CONSOLE_UNREACHABLE);
      },
      close: () => {
        if (this.#channels.delete(id)) this.#send({ type: "unsubscribe", id });
      },
    };
  }

  /** Connects now, unless there is a connection already or nobody to connect for. */
  connect(): void {
    if (this.#socket) return;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#channels.size === 0) return;

    const socket = openSocket(LIVE_PATH);
    socket.onopen = () => {
      for (const [id, { subscription }] of this.#channels) this.#send({ type: "subscribe", id, subscription });
    };
    socket.onmessage = (event: MessageEvent<string>) => this.#receive(parseJson(event.data) as ServerMessage);
    socket.onclose = () => this.#lose(socket);
    this.#socket = socket;
    this.#expectMessage(socket);
  }

  #expectMessage(socket: WebSocket): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#lose(socket), 2 * HEARTBEAT_MS);
  }

  #receive(message: ServerMessage): void {
    const socket = this.#socket;
    if (socket) this.#expectMessage(socket);
    this.#failures = 0;
    if (message.type === "heartbeat") return;

    const { id } = message;
    const listener = this.#channels.get(id)?.listener;
    if (message.type === "data") listener?.onData(message.data);
    else listener?.onProblem(message.problem);
    // A task later, when React has drawn it: a tab that draws slowly is then sent less.
    setTimeout(() => {
      if (socket === this.#socket && this.#channels.has(id)) this.#send({ type: "ack", id });
    });
  }

  #lose(socket: WebSocket): void {
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    this.#socket = undefined;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.connect(), backoffMs(++this.#failures, RECONNECT));
    for (const { listener } of this.#channels.values()) listener.onProblem(CONSOLE_UNREACHABLE);
    this.#onLost();
  }

  #send(message: ClientMessage): void {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }
}
