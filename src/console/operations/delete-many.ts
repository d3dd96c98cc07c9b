import pLimit from "p-limit";
import type { DeletionRequest, DeletionResults } from "../../contract/operations.ts";
import { isAbsent, toProblem } from "../../model/errors.ts";
import type { Inquiry } from "../inquiry.ts";
import { deleteObject } from "../resources/object.ts";
import { isAboutUid, replaced } from "./target.ts";

const MAX_CONCURRENT_DELETIONS = 8;

/** One object's failure does not stop the others. A caller who leaves does. */
export async function deleteMany(inquiry: Inquiry, request: DeletionRequest): Promise<DeletionResults> {
  const { resource, objects, propagation } = request;
  const kind = await inquiry.kind(resource);
  const results = await pLimit(MAX_CONCURRENT_DELETIONS).map(objects, async (object) => {
    const { namespace, name, uid } = object;
    try {
      inquiry.signal.throwIfAborted();
      await deleteObject(inquiry, { resource, namespace, name }, { uid, propagation });
      return { ...object, outcome: "deleted" as const };
    } catch (error) {
      if (isAbsent(error)) return { ...object, outcome: "absent" as const };
      const problem = toProblem(isAboutUid(error) ? replaced({ kind, name }) : error);
      return { ...object, outcome: "failed" as const, problem };
    }
  });
  return { results };
}
