// For what rows do not keep. These reads go to the API server as the user, and a live view follows what they read.
import type { ObjectAddress } from "../../contract/common.ts";
import { listPages, objectFormat } from "../../kube/list-watch.ts";
import { resourcePath } from "../../kube/paths.ts";
import type { KubeObject } from "../../model/object.ts";
import type { Inquiry } from "../inquiry.ts";
import { followObject, followObjects, type Selectors } from "../resources/follow.ts";
import { getObject, locate } from "../resources/object.ts";

const PAGE_SIZE = 500;

/** A Secret comes with its values. */
export async function readObject<Full extends KubeObject>(inquiry: Inquiry, address: ObjectAddress): Promise<Full> {
  followObject(inquiry, await locate(inquiry, address));
  return (await getObject(inquiry, address, true)) as Full;
}

export async function readObjects<Full extends KubeObject>(
  inquiry: Inquiry,
  resource: string,
  namespace: string,
  query: Selectors = {},
): Promise<Full[]> {
  const kind = await inquiry.kind(resource);
  await inquiry.gate.require({ verb: "list", kind, namespace });
  followObjects(inquiry, kind, namespace, query);
  const collection = {
    client: inquiry.client,
    path: resourcePath(kind, { namespace }),
    query,
    format: objectFormat<Full>(),
  };
  const objects: Full[] = [];
  for await (const page of listPages(collection, PAGE_SIZE, inquiry.signal)) objects.push(...page.items);
  return objects;
}
