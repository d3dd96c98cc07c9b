import { once } from "node:events";
import type { Socket } from "node:net";
import type { PortStream } from "../../kube/port-stream.ts";

/** The pod cannot be told that a client has finished sending, so a silence this long is taken for its answer's end. */
const HALF_CLOSED_SILENCE_MS = 3000;

/** Joins a local connection to a pod's port, each side at the other's pace. Rejects if the pod's side fails. */
export async function relay(local: Socket, remote: PortStream, closed: AbortSignal): Promise<void> {
  let silence: NodeJS.Timeout | undefined;
  const upload = async () => {
    for await (const chunk of local.iterator({ destroyOnReturn: false })) await remote.write(chunk as Buffer);
    if (closed.aborted || local.writableEnded) return;
    silence = setTimeout(() => (local.writableNeedDrain ? silence?.refresh() : remote.close()), HALF_CLOSED_SILENCE_MS);
  };
  upload().catch(() => local.destroy());

  try {
    for await (const chunk of remote.data) {
      if (!local.write(chunk)) await once(local, "drain", { signal: closed });
      silence?.refresh();
    }
    local.destroySoon();
  } finally {
    clearTimeout(silence);
  }
}
