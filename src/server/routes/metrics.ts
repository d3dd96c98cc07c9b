import { reportUsage } from "../../console/metrics/report.ts";
import { ObjectQuerySchema } from "../../contract/query-string.ts";
import { UsageQuerySchema, UsageReportSchema } from "../../contract/usage.ts";
import type { App, Inquire } from "../app.ts";

export function addMetricsRoutes(app: App, inquire: Inquire): void {
  app.get(
    "/resources/:resource/:name/usage",
    {
      schema: {
        summary: "CPU and memory of a pod, a workload or a node, over the last 15 minutes",
        params: UsageQuerySchema.omit({ namespace: true }),
        querystring: ObjectQuerySchema,
        response: { 200: UsageReportSchema },
      },
    },
    async (request, reply) =>
      reportUsage(await inquire(request, reply), { ...request.params, namespace: request.query.namespace }),
  );
}
