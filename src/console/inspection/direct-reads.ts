// For what rows do not keep. These reads go to the API server as the user, and a live view follows what they read.
import type { ObjectAddress } from "../../contract/common.ts";
import type { KubeObject } from "../../model/object.ts";
import type { Inquiry } from "../inquiry.ts";
import { followObject, followObjects, type Selectors } from "../resources/follow.ts";
import { getObject, listObjects, locate } from "../resources/object.ts";

/** A Secret comes with its values. */
export async function readObject<Full extends KubeObject>(inquiry: Inquiry, address: ObjectAddress): Promise<Full> {
  followObject(inquiry, await locate(inquiry, address));
  return getObject<Full>(inquiry, address, true);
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
  return listObjects<Full>(inquiry, resource, namespace, query);
}
