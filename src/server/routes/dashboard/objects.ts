import {
  getConfigMapDetail,
  listMetas,
  listNamespaces,
  listSecrets,
} from "../../../console/dashboard/configuration.ts";
import { getNodeDetail } from "../../../console/dashboard/nodes.ts";
import { getLogs, getPodDetail, listContainers, listPods } from "../../../console/dashboard/pods.ts";
import { getServiceDetail, listServices } from "../../../console/dashboard/services.ts";
import { ObjectNameSchema } from "../../../contract/common.ts";
import {
  AppConfigSchema,
  ConfigMapDetailSchema,
  ConfigMapListSchema,
  NamespaceListSchema,
  SecretsListSchema,
} from "../../../contract/dashboard/configuration.ts";
import { NodeDetailSchema, NodeListSchema } from "../../../contract/dashboard/nodes.ts";
import { ContainerListSchema, LogsSchema, PodDetailSchema, PodListSchema } from "../../../contract/dashboard/pods.ts";
import { ServiceDetailSchema, ServiceListSchema } from "../../../contract/dashboard/services.ts";
import { ClusterQuerySchema, LogQueryStringSchema } from "../../../contract/query-string.ts";
import type { App, Inquire } from "../../app.ts";
import { NamedSchema, NamespaceListParamsSchema, PagedQuerySchema, routeShapes, tags } from "./shapes.ts";

const DEFAULT_TAIL_LINES = 5000;

/** Reading every kind that is not a workload. */
export function addObjectRoutes(app: App, inquire: Inquire): void {
  const { list, detail } = routeShapes(app, inquire);
  const querystring = ClusterQuerySchema;

  list("/pod", PodListSchema, listPods);
  detail("/pod", PodDetailSchema, getPodDetail);
  app.get(
    "/pod/:namespace/:name/container",
    { schema: { tags, params: NamedSchema, querystring, response: { 200: ContainerListSchema } } },
    async (request, reply) => listContainers(await inquire(request, reply), request.params),
  );
  const logQuery = LogQueryStringSchema.pick({ cluster: true, previous: true, tailLines: true });
  const withContainer = NamedSchema.extend({ container: ObjectNameSchema });
  for (const [suffix, params] of [
    ["", NamedSchema],
    ["/:container", withContainer],
  ] as const) {
    app.get(
      `/pod/:namespace/:name/log${suffix}`,
      { schema: { tags, params, querystring: logQuery, response: { 200: LogsSchema } } },
      async (request, reply) => {
        const { previous, tailLines = DEFAULT_TAIL_LINES } = request.query;
        return getLogs(await inquire(request, reply), { ...request.params, previous, tailLines });
      },
    );
  }

  list("/service", ServiceListSchema, listServices);
  detail("/service", ServiceDetailSchema, getServiceDetail);
  list("/configmap", ConfigMapListSchema, (inquiry, request) => listMetas(inquiry, "configmap", request));
  detail("/configmap", ConfigMapDetailSchema, getConfigMapDetail);

  app.get(
    "/node",
    { schema: { tags, querystring: PagedQuerySchema, response: { 200: NodeListSchema } } },
    async (request, reply) => {
      const { items, listMeta } = await listMetas(await inquire(request, reply), "node", {
        ...request.query,
        namespaces: [],
      });
      return { nodes: items, listMeta };
    },
  );
  app.get(
    "/node/:name",
    { schema: { tags, params: NamedSchema.pick({ name: true }), querystring, response: { 200: NodeDetailSchema } } },
    async (request, reply) => getNodeDetail(await inquire(request, reply), request.params.name),
  );

  app.get(
    "/namespace",
    { schema: { tags, querystring, response: { 200: NamespaceListSchema } } },
    async (request, reply) => listNamespaces(await inquire(request, reply)),
  );
  app.get(
    "/secret/:namespace",
    { schema: { tags, params: NamespaceListParamsSchema, querystring, response: { 200: SecretsListSchema } } },
    async (request, reply) => listSecrets(await inquire(request, reply), request.params.namespace ?? []),
  );
  app.get("/appconfig", { schema: { tags, response: { 200: AppConfigSchema } } }, () => ({ serverTime: Date.now() }));
}
