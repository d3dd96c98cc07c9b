import { parseJson } from "../model/json.ts";

export interface KubeRequest {
  /** GET when absent. */
  method?: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** From the API server's root, built by `paths.ts`. */
  path: string;
  query?: Record<string, string | number | boolean | string[] | undefined>;
  /** `application/json` when absent. */
  accept?: string;
  /** Sent as JSON. */
  body?: unknown;
  /** `application/json` when absent. */
  contentType?: string;
  /** A watch or a followed log: its body may stay quiet for any length of time. */
  longRunning?: boolean;
  signal?: AbortSignal;
}

export interface KubeResponse {
  status: number;
  headers: Record<string, string | string[] | undefined>;
  /** Already decompressed. Read it to its end, or leave the loop early, so that the connection is freed. */
  body: AsyncIterable<Uint8Array>;
}

/** One identity at one API server. */
export interface KubeClient {
  /**
   * Resolves on a 2xx answer. Every failure, also one in the middle of the body, is a `StatusError`: the API server's
   * own, or a 502, 503 or 504 that explains why there was no answer. An abort rejects with the signal's reason.
   */
  request(request: KubeRequest): Promise<KubeResponse>;
  /** The user says that they have mended something, so a credential plugin that failed may run again at once. */
  retry(): void;
  /** Ends every request in flight. */
  close(): Promise<void>;
}

export async function readText(response: KubeResponse): Promise<string> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of response.body) chunks.push(chunk);
  return Buffer.concat(chunks).toString();
}

/** The caller vouches for the type: the API server has validated what it stores. */
export async function requestJson<Answer>(client: KubeClient, request: KubeRequest): Promise<Answer> {
  return parseJson(await readText(await client.request(request))) as Answer;
}
