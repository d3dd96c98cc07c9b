import type { LogQuery } from "../../contract/logs.ts";
import type { Inquiry } from "../inquiry.ts";
import { findLogSource, openLog, requireLogAccess } from "./source.ts";

/** A container's log as the kubelet sends it. Nothing is kept: a slow reader slows the kubelet. */
export async function readLog(
  inquiry: Inquiry,
  query: LogQuery,
  timestamps: boolean,
): Promise<AsyncIterable<Uint8Array>> {
  const { client, signal } = inquiry;
  const { body } = await openLog(client, query, await findLogSource(client, query, signal), { timestamps, signal });
  return query.follow ? whileAllowed(body, () => requireLogAccess(inquiry, query)) : body;
}

/** The API server checks rights only when a stream opens. */
async function* whileAllowed(body: AsyncIterable<Uint8Array>, check: () => Promise<void>): AsyncGenerator<Uint8Array> {
  for await (const chunk of body) {
    await check();
    yield chunk;
  }
}
