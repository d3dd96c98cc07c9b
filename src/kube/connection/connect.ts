import { setMaxListeners } from "node:events";
import type { LookupFunction } from "node:net";
import { isDeepStrictEqual } from "node:util";
import type { BackoffPolicy } from "../../model/backoff.ts";
import { hasCode, StatusError } from "../../model/errors.ts";
import type { KubeClient, KubeRequest, KubeResponse, KubeSocket, KubeSocketRequest } from "../client.ts";
import type { ResolvedContext } from "../kubeconfig/context.ts";
import { abortable } from "./abortable.ts";
import type { Credential, CredentialSource } from "./credential.ts";
import { credentialSource, explainUnauthorized } from "./credentials.ts";
import { explainBrokenBody, explainNoAnswer, isConnectionLost } from "./failures.ts";
import { Pools, type Transport } from "./pools.ts";
import { requestEncoder, type HttpRequest } from "./request.ts";
import { readFailure, toKubeResponse } from "./response.ts";
import { pemReader, type Reader } from "./rotating-file.ts";
import { upgrade } from "./web-socket.ts";

export interface ConnectionTiming {
  connectMs: number;
  headersMs: number;
  /** The longest silence within a body, unless the request is long-running. */
  bodyMs: number;
  /** A socket that has been quiet for this long is pinged. */
  keepAliveMs: number;
  pluginMs: number;
  /** The pause before a plugin that failed is run again. */
  pluginBackoff: BackoffPolicy;
}

export interface ConnectOptions {
  timing?: Partial<ConnectionTiming>;
  /** Gets what a plugin writes to stderr, such as a sign-in code. It goes to our own stderr when absent. */
  onPluginStderr?: (text: string) => void;
  /** The system's resolver when absent. */
  lookup?: LookupFunction;
}

const DEFAULT_TIMING: ConnectionTiming = {
  connectMs: 10_000,
  // The API server gives up after 60 s, and its own explanation is the better one.
  headersMs: 65_000,
  bodyMs: 65_000,
  // Load balancers drop connections that are idle for as little as 30 s.
  keepAliveMs: 10_000,
  // Long enough to sign in through a browser.
  pluginMs: 120_000,
  pluginBackoff: { firstMs: 1000, maxMs: 30_000 },
};

/** Opens nothing and runs nothing until the first request. */
export function connect(context: ResolvedContext, options: ConnectOptions = {}): KubeClient {
  return new Connection(context, options);
}

/** One try at a request, on connections and with a header that belong to the same credential. */
type Attempt<Result> = (transport: Transport, authorization: string | undefined) => Promise<Result>;

class Connection implements KubeClient {
  readonly #context: ResolvedContext;
  readonly #timing: ConnectionTiming;
  readonly #closing = new AbortController();
  readonly #encode: (request: KubeRequest) => HttpRequest;
  readonly #readAuthority: Reader | undefined;
  readonly #credentials: CredentialSource;
  readonly #pools: Pools;

  constructor(context: ResolvedContext, options: ConnectOptions) {
    const closed = this.#closing.signal;
    setMaxListeners(0, closed);
    this.#context = context;
    this.#timing = { ...DEFAULT_TIMING, ...options.timing };
    this.#encode = requestEncoder(context);
    this.#readAuthority =
      context.certificateAuthority && pemReader("certificate authority", context.certificateAuthority);
    this.#pools = new Pools(context, { connectMs: this.#timing.connectMs, lookup: options.lookup, closed });
    this.#credentials = credentialSource(context, {
      timeoutMs: this.#timing.pluginMs,
      backoff: this.#timing.pluginBackoff,
      readAuthority: this.#readAuthority,
      signal: closed,
      onStderr: options.onPluginStderr ?? ((text) => process.stderr.write(text)),
    });
  }

  async request(request: KubeRequest): Promise<KubeResponse> {
    const { signal, longRunning } = request;
    const { headers, ...http } = this.#encode(request);
    const explainBody = (error: unknown) => this.#interruption(signal) ?? explainBrokenBody(this.#context, error);

    return this.#authenticated(signal, async ({ pool }, authorization) => {
      const send = () =>
        pool.request({
          ...http,
          headers: { ...headers, authorization },
          headersTimeout: request.answerWithinMs ?? this.#timing.headersMs,
          bodyTimeout: longRunning ? 0 : this.#timing.bodyMs,
          signal,
        });
      const answer = await send().catch((error: unknown) => {
        // The server can close an idle connection just as we reuse it. A write may have been carried out all the same.
        if (http.method === "GET" && isConnectionLost(error)) return send();
        throw error;
      });
      const response = toKubeResponse(answer, explainBody);
      if (response.status >= 300) throw await readFailure(this.#context.server, response);
      return response;
    });
  }

  async openSocket({ protocols, ...request }: KubeSocketRequest): Promise<KubeSocket> {
    const { signal } = request;
    const { path, headers } = this.#encode({ ...request, accept: "*/*", longRunning: true });
    return this.#authenticated(signal, async (transport, authorization) =>
      upgrade(await transport.dial(), {
        server: this.#context.server,
        path,
        headers: { ...headers, authorization },
        protocols,
        handshakeMs: this.#timing.headersMs,
        keepAliveMs: this.#timing.keepAliveMs,
        signals: signal ? [signal, this.#closing.signal] : [this.#closing.signal],
      }),
    );
  }

  retry(): void {
    this.#credentials.retry?.();
  }

  async close(): Promise<void> {
    const reason = new StatusError(503, "Unreachable", `The connection to ${this.#context.server} has been closed.`);
    this.#closing.abort(reason);
    await this.#pools.destroy(reason);
  }

  /** Gives any kind of exchange its TLS, proxy, credentials and explained failures. */
  async #authenticated<Result>(signal: AbortSignal | undefined, attempt: Attempt<Result>): Promise<Result> {
    try {
      signal?.throwIfAborted();
      this.#closing.signal.throwIfAborted();
      return await abortable(this.#retryUnauthorized(attempt), signal);
    } catch (error) {
      throw this.#interruption(signal) ?? explainNoAnswer(this.#context, error);
    }
  }

  /** A 401 comes before the request has had any effect, so a write can be repeated too. */
  async #retryUnauthorized<Result>(attempt: Attempt<Result>): Promise<Result> {
    const attemptWith = async (credential: Credential) => {
      try {
        const transport = this.#pools.get(await this.#readAuthority?.(), credential.keyPair);
        return await attempt(transport, credential.authorization);
      } catch (error) {
        if (!hasCode(error, 401)) throw error;
        this.#credentials.reject?.(credential);
        throw explainUnauthorized(this.#context, credential, error);
      }
    };
    const first = await this.#credentials.get();
    try {
      return await attemptWith(first);
    } catch (error) {
      if (!hasCode(error, 401)) throw error;
      const second = await this.#credentials.get();
      if (isDeepStrictEqual(second, first)) throw error;
      return attemptWith(second);
    }
  }

  /** The reason, if it was our side that ended the request. */
  #interruption(signal: AbortSignal | undefined): unknown {
    return signal?.aborted ? signal.reason : this.#closing.signal.reason;
  }
}
