/** The Dashboard API's models for deploying. */
import { z } from "zod";
import type { AppSpec } from "../model/deploy/app-spec.ts";
import {
  MAX_CREDENTIAL_FILE_BYTES,
  MAX_LIST_ENTRIES,
  MAX_REFERENCE_LENGTH,
  MAX_REPLICAS,
  MAX_TEXT_LENGTH,
} from "../model/deploy/limits.ts";
import { NamespaceNameSchema, ObjectNameSchema, ProblemSchema } from "./common.ts";

const TextSchema = z.string().max(MAX_TEXT_LENGTH);
const ReferenceSchema = z.string().max(MAX_REFERENCE_LENGTH);
const listOf = <Entry extends z.ZodType>(entry: Entry) => z.array(entry).max(MAX_LIST_ENTRIES);
/** Go writes an empty slice as null. */
const orNone = <Entry>(list: Entry[] | null | undefined) => list ?? [];

export const NamespaceSpecSchema = z.object({ name: NamespaceNameSchema });

export const SecretSpecSchema = z.object({
  name: ObjectNameSchema,
  namespace: NamespaceNameSchema,
  data: z
    .string()
    .max(4 * Math.ceil(MAX_CREDENTIAL_FILE_BYTES / 3))
    .describe("Base64 of a JSON registry credential file"),
});
export type SecretSpec = z.infer<typeof SecretSpecSchema>;

export const AppDeploymentSpecSchema = z.object({
  name: ReferenceSchema,
  namespace: NamespaceNameSchema,
  containerImage: ReferenceSchema,
  containerCommand: TextSchema.nullable().default(null),
  containerCommandArgs: TextSchema.nullable().default(null),
  isExternal: z.boolean().default(false),
  description: TextSchema.nullable().default(null),
  portMappings: listOf(
    z.object({
      port: z.int32().nullable().default(null),
      protocol: ReferenceSchema,
      targetPort: z.int32().nullable().default(null),
    }),
  )
    .nullish()
    .transform(orNone),
  labels: listOf(z.object({ key: ReferenceSchema, value: ReferenceSchema }))
    .nullish()
    .transform(orNone),
  replicas: z.int().min(0).max(MAX_REPLICAS),
  memoryRequirement: z.string().max(64).nullable().default(null).describe("A quantity, such as 64Mi"),
  cpuRequirement: z.number().min(0).nullable().default(null).describe("In cores"),
  runAsPrivileged: z.boolean().default(false),
  imagePullSecret: ReferenceSchema.nullish(),
  variables: listOf(z.object({ name: ReferenceSchema, value: TextSchema })).nullish(),
}) satisfies z.ZodType<AppSpec>;

export const AppDeploymentFromFileSpecSchema = z.object({
  name: ReferenceSchema.default("").describe("Only a label"),
  content: z.string().describe("JSON, or YAML of one or more documents"),
  namespace: z
    .union([NamespaceNameSchema, z.literal("")])
    .nullish()
    .describe("For objects that name none; else `default`"),
});
export type AppDeploymentFromFileSpec = z.infer<typeof AppDeploymentFromFileSpecSchema>;

const FileResultSchema = z.object({
  line: z.int(),
  resource: z.string().describe("Empty when the kind is unknown"),
  kind: z.string(),
  namespace: z.string(),
  name: z.string(),
  problem: ProblemSchema.optional().describe("Absent when the object was created"),
});
export type FileResult = z.infer<typeof FileResultSchema>;

export const DeployedFileSchema = z.object({
  name: z.string(),
  content: z.string(),
  error: z.string().describe("The failures, one on a line; empty when there were none"),
  results: z.array(FileResultSchema),
  warnings: z.array(z.string()),
});
export type DeployedFile = z.infer<typeof DeployedFileSchema>;

export const AppNameValiditySpecSchema = z.object({ name: ReferenceSchema, namespace: NamespaceNameSchema });
export const ImageReferenceValiditySpecSchema = z.object({ reference: ReferenceSchema });
export const ProtocolValiditySpecSchema = z.object({ protocol: ReferenceSchema, isExternal: z.boolean().optional() });

export const ValiditySchema = z.object({ valid: z.boolean() });
export type Validity = z.infer<typeof ValiditySchema>;
export const ImageReferenceValiditySchema = ValiditySchema.extend({ reason: z.string().describe("Empty when valid") });
export const ProtocolsSchema = z.object({ protocols: z.array(z.string()) });
