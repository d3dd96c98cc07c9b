import { z } from "zod";
import { HEALTHS } from "../model/health/verdict.ts";
import { DNS_LABEL } from "../model/text-patterns.ts";

export const MAX_NAMESPACES_PER_QUERY = 200;

export const ProblemSchema = z
  .object({ code: z.int(), reason: z.string(), message: z.string() })
  .describe("An error, with the API server's status code where it gave one");

export const HealthSchema = z.enum(HEALTHS);

export const ResourceNameSchema = z
  .string()
  .max(320)
  .regex(/^[a-z0-9][a-z0-9.-]*$/i, "must be a resource, such as pods or deployments.apps");

export const NamespaceNameSchema = z
  .string()
  .regex(DNS_LABEL, "must be a namespace's name: up to 63 of a-z, 0-9 and inner hyphens");

/** RBAC kinds allow almost any character in a name, so this is the API server's own rule for a path segment. */
export const ObjectNameSchema = z
  .string()
  .min(1)
  .max(1024)
  .refine((name) => name !== "." && name !== ".." && !/[/%]/.test(name), "must not be . or .., or contain / or %");

export const NamespacesSchema = z.array(NamespaceNameSchema).max(MAX_NAMESPACES_PER_QUERY);

export const ClusterNameSchema = z.string().max(1024).describe("A kubeconfig context; the default one when absent");

/** Names one object. `namespace` is absent for a cluster-scoped kind. */
export const ObjectAddressSchema = z.object({
  resource: ResourceNameSchema,
  namespace: NamespaceNameSchema.optional(),
  name: ObjectNameSchema,
});
export type ObjectAddress = z.infer<typeof ObjectAddressSchema>;
