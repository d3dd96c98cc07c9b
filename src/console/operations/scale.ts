import { badRequest } from "../../model/errors.ts";
import type { Inquiry } from "../inquiry.ts";
import { findTarget, patchTarget, type Found, type Target } from "./target.ts";

export async function scale(inquiry: Inquiry, target: Target, replicas: number): Promise<void> {
  const found = await findScalable(inquiry, target);
  await patchTarget(inquiry, found, { spec: { replicas } }, { type: "merge", subresource: "scale" });
}

async function findScalable(inquiry: Inquiry, target: Target): Promise<Found> {
  const found = await findTarget(inquiry, target);
  if (!found.kind.subresources.includes("scale")) throw badRequest(`A ${found.kind.kind} cannot be scaled.`);
  return found;
}
