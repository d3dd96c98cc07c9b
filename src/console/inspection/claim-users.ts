import { factsOf } from "../../cache/row.ts";
import type { RowGroup } from "../../contract/inspection.ts";
import type { Named } from "../../contract/topics/inspection.ts";
import { podProfile } from "../../model/kinds/pod.ts";
import type { Inquiry } from "../inquiry.ts";
import { rowGroup } from "./parts.ts";

export async function getClaimUsers(inquiry: Inquiry, { namespace, name }: Named): Promise<RowGroup> {
  const pods = await inquiry.rows("pods", [namespace]);
  const users = pods.all().filter((pod) => factsOf(podProfile, pod).claims.includes(name));
  return rowGroup(pods, users);
}
