import type { Row } from "../../cache/row.ts";
import type { Meta } from "../../contract/dashboard/common.ts";
import type { KubeObject } from "../../model/object.ts";

/** The resource behind each of the Dashboard's names for a kind. */
export const DASHBOARD_KINDS = {
  pod: "pods",
  deployment: "deployments.apps",
  replicaset: "replicasets.apps",
  replicationcontroller: "replicationcontrollers",
  daemonset: "daemonsets.apps",
  job: "jobs.batch",
  petset: "statefulsets.apps",
  service: "services",
  configmap: "configmaps",
  node: "nodes",
  event: "events",
  secret: "secrets",
} as const;
export type DashboardKind = keyof typeof DASHBOARD_KINDS;

/** RFC 3339 as Kubernetes writes it, with no fraction on a whole second. Empty for no time. */
export function timeText(ms: number): string {
  return ms === 0 ? "" : new Date(ms).toISOString().replace(".000Z", "Z");
}

export function metaOf(kind: DashboardKind, { metadata }: KubeObject): Meta {
  const { name, namespace = "", labels = {}, creationTimestamp = "" } = metadata;
  return { objectMeta: { name, namespace, labels, creationTimestamp }, typeMeta: { kind } };
}

export function metaOfRow(kind: DashboardKind, { name, namespace, labels, createdMs }: Row): Meta {
  return metaOf(kind, { metadata: { name, namespace, labels, creationTimestamp: timeText(createdMs) } });
}
