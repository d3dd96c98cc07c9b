import type { ObjectAddress } from "../../contract/common.ts";
import { requestJson } from "../../kube/client.ts";
import { resourcePath } from "../../kube/paths.ts";
import { badRequest, hasCode, StatusError } from "../../model/errors.ts";
import type { KubeObject } from "../../model/object.ts";
import type { Inquiry } from "../inquiry.ts";
import { locate, type Located } from "../resources/object.ts";

/** The object of an operation. With a `uid`, a namesake that has replaced it is left alone. */
export type Target = ObjectAddress & { uid?: string };

export type Found = Located & { uid: string | undefined };

export const PATCH_TYPES = {
  merge: "application/merge-patch+json",
  strategic: "application/strategic-merge-patch+json",
  json: "application/json-patch+json",
};

/** A change is never aimed at a default namespace. `only` names the kinds that the operation is for. */
export async function findTarget(inquiry: Inquiry, target: Target, only?: readonly string[]): Promise<Found> {
  const located = await locate(inquiry, target);
  const { kind } = located;
  if (only && !only.includes(kind.resource)) {
    throw badRequest(`This cannot be done to ${kind.resource}, only to ${only.join(", ")}.`);
  }
  if (kind.namespaced && !target.namespace) throw badRequest(`Name the namespace of the ${kind.kind}.`);
  return { ...located, uid: target.uid };
}

export async function readTarget<Full extends KubeObject>(inquiry: Inquiry, found: Found): Promise<Full> {
  const object = await requestJson<Full>(inquiry.client, { path: found.path, signal: inquiry.signal });
  if (found.uid && object.metadata.uid !== found.uid) throw replaced(found);
  return object;
}

interface PatchOptions {
  type?: "merge" | "strategic";
  subresource?: string;
}

/** The UID travels in the patch. It cannot be changed, so the API server refuses a namesake in the same step. */
export async function patchTarget(
  { client }: Inquiry,
  found: Found,
  patch: { metadata?: object; spec: object },
  { type = "strategic", subresource }: PatchOptions = {},
): Promise<KubeObject> {
  const { kind, namespace, name, uid } = found;
  try {
    return await requestJson<KubeObject>(client, {
      method: "PATCH",
      path: resourcePath(kind, { namespace, name, subresource }),
      query: { fieldManager: "quarterdeck" },
      contentType: PATCH_TYPES[type],
      body: { ...patch, metadata: { ...patch.metadata, uid } },
    });
  } catch (error) {
    throw uid && hasCode(error, 409, 422) && /metadata\.uid|UID in precondition/.test(error.message)
      ? replaced(found)
      : error;
  }
}

export const conflict = (message: string): StatusError => new StatusError(409, "Conflict", message);

function replaced({ kind, name }: Found): StatusError {
  return conflict(`The ${kind.kind} ${name} was replaced by another of the same name, which was left as it is.`);
}
