import type { ScopedRows } from "../../cache/scoped-rows.ts";
import type { SkippedKind } from "../../contract/list.ts";
import { fromProblem, toProblem } from "../../model/errors.ts";
import type { Inquiry } from "../inquiry.ts";

export interface SeveralKinds {
  /** In the order asked for. */
  readable: ScopedRows[];
  skipped: SkippedKind[];
}

/** Each kind under its own scope. One that fails is named and left out; if all fail, other than by refusal, so does this. */
export async function rowsOfKinds(inquiry: Inquiry, resources: string[], namespaces?: string[]): Promise<SeveralKinds> {
  const outcomes = await Promise.allSettled(resources.map((resource) => inquiry.rows(resource, namespaces)));
  const readable = outcomes.flatMap((outcome) => (outcome.status === "fulfilled" ? [outcome.value] : []));
  const skipped = resources.flatMap((resource, index) => {
    const outcome = outcomes[index];
    return outcome?.status === "rejected" ? [{ resource, problem: toProblem(outcome.reason) }] : [];
  });
  const fault = skipped.find(({ problem }) => problem.code !== 403 && problem.code !== 404);
  if (fault && readable.length === 0) throw fromProblem(fault.problem);
  return { readable, skipped };
}
