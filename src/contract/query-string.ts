/** The query strings of the HTTP routes, where every value arrives as text. */
import { z } from "zod";
import { ClusterNameSchema, NamespaceNameSchema, NamespacesSchema } from "./common.ts";
import { ListFilterSchema } from "./list.ts";
import { MAX_SINCE_SECONDS, MAX_TAIL_LINES } from "./logs.ts";

export const DEFAULT_PAGE_ROWS = 500;
export const MAX_PAGE_ROWS = 10_000;

export const FlagSchema = z.stringbool().optional();
export const countUpTo = (max: number) => z.coerce.number().int().min(0).max(max);

export const ClusterQuerySchema = z.object({ cluster: ClusterNameSchema.optional() });

export const ObjectQuerySchema = ClusterQuerySchema.extend({ namespace: NamespaceNameSchema.optional() });

export const NamespacesQuerySchema = ClusterQuerySchema.extend({
  namespace: z
    .union([z.string(), z.array(z.string())])
    .transform((given) =>
      [given].flat().flatMap((names) =>
        names
          .split(",")
          .map((name) => name.trim())
          .filter(Boolean),
      ),
    )
    .pipe(NamespacesSchema)
    .optional()
    .describe("Repeated, or separated by commas. Without it: all that the user may see"),
});

export const ListQueryStringSchema = NamespacesQuerySchema.extend({
  ...ListFilterSchema.shape,
  offset: countUpTo(Number.MAX_SAFE_INTEGER).optional(),
  limit: countUpTo(MAX_PAGE_ROWS).default(DEFAULT_PAGE_ROWS),
  wait: FlagSchema.describe("Answer once the list is whole, not with its first rows"),
});

export const LogQueryStringSchema = ObjectQuerySchema.extend({
  container: z.string().max(253).optional().describe("The pod's default container when absent"),
  previous: FlagSchema,
  follow: FlagSchema,
  timestamps: FlagSchema,
  tailLines: countUpTo(MAX_TAIL_LINES).optional(),
  sinceSeconds: countUpTo(MAX_SINCE_SECONDS).min(1).optional(),
});
