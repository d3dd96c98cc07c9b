import { z } from "zod";
import { listMeta, map, MetaSchema, number, text } from "./common.ts";

export const ConfigMapDetailSchema = MetaSchema.extend({ data: map });
export const ConfigMapListSchema = z.object({ items: z.array(MetaSchema), ...listMeta });
export const NamespaceListSchema = z.object({ namespaces: z.array(text) });
export const SecretsListSchema = z.object({ secrets: z.array(text), items: z.array(MetaSchema) });
export const AppConfigSchema = z.object({ serverTime: number.describe("Milliseconds since 1970") });
