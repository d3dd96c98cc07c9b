import { isDeepStrictEqual } from "node:util";
import type { Revision, Revisions } from "../../contract/operations.ts";
import {
  controllerOf,
  type DaemonSet,
  type Deployment,
  type KubeObject,
  type PodTemplate,
  type StatefulSet,
} from "../../model/object.ts";
import { selectorText } from "../../model/selector.ts";
import { withoutTemplateHash } from "../../model/workloads/deployment.ts";
import { ROLLING_RESOURCES } from "../../model/workloads/operations.ts";
import type { Inquiry } from "../inquiry.ts";
import { getObjectDetail, listObjects } from "../resources/object.ts";
import { fetchReplicaSets } from "../workloads/replica-sets.ts";
import { findTarget, replaced, type Target } from "./target.ts";

const MAX_LISTED_REVISIONS = 100;

export const REVISION_ANNOTATION = "deployment.kubernetes.io/revision";

/** A revision, and the ReplicaSet or ControllerRevision that keeps it. */
export interface KeptRevision extends Pick<Revision, "revision" | "current" | "pods"> {
  keeper: KubeObject;
  template: PodTemplate;
}

interface ControllerRevision extends KubeObject {
  revision: number;
  /** A patch that puts the template back. */
  data?: { spec?: { template?: PodTemplate & { $patch?: string } } };
}

export async function listRevisions(inquiry: Inquiry, query: Target & { templates?: boolean }): Promise<Revisions> {
  const found = await findTarget(inquiry, query, ROLLING_RESOURCES);
  // This follows the workload, whose status changes with its revisions and their pods.
  const { object } = await getObjectDetail(inquiry, query);
  if (found.uid && object.metadata.uid !== found.uid) throw replaced(found);
  const kept = await fetchRevisions(inquiry, found.kind.resource, object);
  const revisions = kept
    .filter(({ current, pods }, index) => index < MAX_LISTED_REVISIONS || current || pods?.current)
    .map(({ keeper: { metadata }, template, ...revision }) => ({
      ...revision,
      name: metadata.name,
      created: metadata.creationTimestamp ?? "",
      changeCause: metadata.annotations?.["kubernetes.io/change-cause"] ?? "",
      images: template.spec?.containers.map(({ image = "" }) => image) ?? [],
      template: query.templates ? template : undefined,
    }));
  return { revisions, total: kept.length };
}

/** Newest first. */
export async function fetchRevisions(
  inquiry: Inquiry,
  resource: string,
  workload: KubeObject,
): Promise<KeptRevision[]> {
  const revisions = await (resource === "deployments.apps"
    ? fromReplicaSets(inquiry, workload as Deployment)
    : fromControllerRevisions(inquiry, workload as StatefulSet | DaemonSet));
  return revisions.sort((a, b) => b.revision - a.revision);
}

async function fromReplicaSets(inquiry: Inquiry, deployment: Deployment): Promise<KeptRevision[]> {
  const { current, old } = await fetchReplicaSets(inquiry, deployment);
  return (current ? [current, ...old] : old).map((set) => ({
    keeper: set,
    // An adopted ReplicaSet has no number.
    revision: parseInt(set.metadata.annotations?.[REVISION_ANNOTATION] ?? "", 10) || 0,
    current: set === current,
    template: withoutTemplateHash(set.spec?.template),
    pods: {
      desired: set.spec?.replicas ?? 1,
      current: set.status?.replicas ?? 0,
      ready: set.status?.readyReplicas ?? 0,
    },
  }));
}

async function fromControllerRevisions(inquiry: Inquiry, workload: StatefulSet | DaemonSet): Promise<KeptRevision[]> {
  const { metadata, spec, status } = workload;
  const selected = await listObjects<ControllerRevision>(inquiry, "controllerrevisions.apps", metadata.namespace, {
    labelSelector: selectorText(spec?.selector),
  });
  const owned = selected.filter((kept) => controllerOf(kept)?.uid === metadata.uid);
  // The newest is current once the controller has caught up, even if an upgrade has since added defaults to the workload.
  const caughtUp = status?.observedGeneration === metadata.generation;
  const newest = Math.max(...owned.map(({ revision }) => revision));
  return owned.map((keeper) => {
    const { $patch: _directive, ...template } = keeper.data?.spec?.template ?? {};
    const current = caughtUp ? keeper.revision === newest : isDeepStrictEqual(template, spec?.template);
    return { keeper, revision: keeper.revision, current, template };
  });
}
