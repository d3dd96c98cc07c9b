import type { ObjectAddress } from "../../contract/common.ts";
import { readText } from "../../kube/client.ts";
import { badRequest, notFound } from "../../model/errors.ts";
import { isRecord } from "../../model/json.ts";
import type { Inquiry } from "../inquiry.ts";
import { locate } from "../resources/object.ts";
import { DASHBOARD_KINDS } from "./meta.ts";

const RESOURCES = new Map<string, string>([
  ...Object.entries(DASHBOARD_KINDS),
  ["statefulset", DASHBOARD_KINDS.petset],
]);

export function rawAddress({
  kind,
  namespace,
  name,
}: {
  kind: string;
  namespace: string;
  name: string;
}): ObjectAddress {
  const resource = RESOURCES.get(kind);
  if (!resource)
    throw notFound(`There is no kind ${JSON.stringify(kind)}. Choose from: ${[...RESOURCES.keys()].join(", ")}.`);
  return { resource, namespace, name };
}

export async function replaceObject(inquiry: Inquiry, address: ObjectAddress, body: unknown): Promise<void> {
  const { path, name, namespace } = await locate(inquiry, address);
  const metadata = isRecord(body) && isRecord(body.metadata) ? body.metadata : {};
  if (metadata.name !== name)
    throw badRequest(`The body's metadata.name must be ${JSON.stringify(name)}, as in the path.`);
  if (namespace !== undefined && (metadata.namespace || namespace) !== namespace) {
    throw badRequest(`The body's metadata.namespace must be ${JSON.stringify(namespace)}, as in the path.`);
  }
  await readText(await inquiry.client.request({ method: "PUT", path, body }));
}
