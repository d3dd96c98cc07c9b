import { DEMO_NAMESPACE } from "./workloads.ts";

const GROUP = "demo.quarterdeck.dev";

const text = (description: string) => ({ type: "string", description });

const condition = {
  type: "object",
  required: ["type", "status"],
  properties: {
    type: text("What this condition is about."),
    status: { type: "string", enum: ["True", "False", "Unknown"] },
    reason: text("The cause, in one word."),
    message: text("The cause, for people."),
    lastTransitionTime: { type: "string", format: "date-time" },
  },
};

const schema = {
  type: "object",
  description: "A scheduled copy of a workload's data. Part of the demo: nothing acts on it.",
  properties: {
    spec: {
      type: "object",
      required: ["source"],
      properties: {
        source: text("The workload whose data is copied."),
        schedule: text("When to copy, in cron format."),
        keep: { type: "integer", minimum: 1, default: 7, description: "How many copies are kept." },
      },
    },
    status: {
      type: "object",
      properties: {
        observedGeneration: { type: "integer", format: "int64" },
        lastBackupTime: { type: "string", format: "date-time" },
        conditions: { type: "array", items: condition },
      },
    },
  },
};

export const BACKUP_DEFINITION = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: `backups.${GROUP}` },
  spec: {
    group: GROUP,
    scope: "Namespaced",
    names: { kind: "Backup", plural: "backups", singular: "backup", shortNames: ["bk"] },
    versions: [
      {
        name: "v1",
        served: true,
        storage: true,
        subresources: { status: {} },
        schema: { openAPIV3Schema: schema },
        additionalPrinterColumns: [
          { name: "Source", type: "string", jsonPath: ".spec.source" },
          { name: "Ready", type: "string", jsonPath: '.status.conditions[?(@.type=="Ready")].status' },
          { name: "Last backup", type: "date", jsonPath: ".status.lastBackupTime" },
          { name: "Schedule", type: "string", jsonPath: ".spec.schedule", priority: 1 },
          { name: "Keep", type: "integer", jsonPath: ".spec.keep", priority: 1 },
          { name: "Age", type: "date", jsonPath: ".metadata.creationTimestamp" },
        ],
      },
    ],
  },
};

/** `completedAt` is the instant of its last copy. */
export function demoBackup(completedAt: string) {
  return {
    apiVersion: `${GROUP}/v1`,
    kind: "Backup",
    metadata: { name: "cache-nightly", namespace: DEMO_NAMESPACE, labels: { app: "cache" } },
    spec: { source: "statefulset/cache", schedule: "0 3 * * *", keep: 7 },
    status: {
      observedGeneration: 1,
      lastBackupTime: completedAt,
      conditions: [
        {
          type: "Ready",
          status: "True",
          reason: "BackupCompleted",
          message: "The last copy was stored and verified.",
          lastTransitionTime: completedAt,
        },
      ],
    },
  };
}
