import type { SecretSizes } from "../../contract/inspection.ts";
import type { Named } from "../../contract/topics/inspection.ts";
import type { Secret } from "../../model/object.ts";
import type { Inquiry } from "../inquiry.ts";
import { readObject } from "./direct-reads.ts";

/** What `kubectl describe` tells of a Secret's values, which stay on the server. */
export async function getSecretSizes(inquiry: Inquiry, named: Named): Promise<SecretSizes> {
  const { data = {} } = await readObject<Secret>(inquiry, { resource: "secrets", ...named });
  // An empty value can arrive as null.
  return {
    sizes: Object.entries(data).map(([key, base64]) => ({ key, bytes: Buffer.byteLength(base64 ?? "", "base64") })),
  };
}
