import { z } from "zod";
import { deleteWorkload } from "../../../console/dashboard/delete-with-services.ts";
import { DASHBOARD_KINDS } from "../../../console/dashboard/meta.ts";
import type { Named } from "../../../console/dashboard/pods.ts";
import * as details from "../../../console/dashboard/workload-details.ts";
import * as lists from "../../../console/dashboard/workload-lists.ts";
import type { Inquiry } from "../../../console/inquiry.ts";
import { scale } from "../../../console/operations/scale.ts";
import { EventListSchema } from "../../../contract/dashboard/common.ts";
import { PodListSchema, PodsWithContainersSchema } from "../../../contract/dashboard/pods.ts";
import { ServiceListSchema } from "../../../contract/dashboard/services.ts";
import {
  DeleteServicesSchema,
  DeploymentDetailSchema,
  DetailWithServicesSchema,
  JobDetailSchema,
  ReplicasSchema,
  WorkloadDetailSchema,
  WorkloadsSchema,
} from "../../../contract/dashboard/workloads.ts";
import { ClusterQuerySchema } from "../../../contract/query-string.ts";
import type { App, Inquire } from "../../app.ts";
import { NamedSchema, routeShapes, tags } from "./shapes.ts";

const CONTROLLER = "/replicationcontroller";

export function addWorkloadRoutes(app: App, inquire: Inquire): void {
  const { list, detail } = routeShapes(app, inquire);
  const { shape } = WorkloadsSchema;

  list("/workload", WorkloadsSchema, lists.listWorkloads);
  list("/deployment", shape.deploymentList, lists.listDeployments);
  list("/replicaset", shape.replicaSetList, lists.listReplicaSets);
  list("/daemonset", shape.daemonSetList, lists.listDaemonSets);
  list("/job", shape.jobList, lists.listJobs);
  list(CONTROLLER, shape.replicationControllerList, lists.listReplicationControllers);

  detail("/deployment", DeploymentDetailSchema, details.getDeploymentDetail);
  detail("/job", JobDetailSchema, details.getJobDetail);
  detail("/replicaset", WorkloadDetailSchema, (inquiry, named) =>
    details.getWorkloadDetail(inquiry, "replicaset", named),
  );
  for (const path of ["/petset", "/statefulset"]) {
    list(path, shape.petSetList, lists.listPetSets);
    detail(path, WorkloadDetailSchema, (inquiry, named) => details.getWorkloadDetail(inquiry, "petset", named));
  }

  for (const kind of ["replicationcontroller", "daemonset"] as const) {
    detail(`/${kind}`, DetailWithServicesSchema, (inquiry, named) =>
      details.getDetailWithServices(inquiry, kind, named),
    );
    const querystring = ClusterQuerySchema.extend({ deleteServices: z.enum(["true", "false"]).optional() });
    app.delete(
      `/${kind}/:namespace/:name`,
      {
        schema: {
          tags,
          params: NamedSchema,
          querystring,
          body: DeleteServicesSchema.nullish(),
          response: { 200: z.undefined() },
        },
      },
      async (request, reply) => {
        const { params, query, body } = request;
        const deleteServices = query.deleteServices ? query.deleteServices === "true" : (body?.deleteServices ?? false);
        await deleteWorkload(
          await inquire(request, reply),
          { resource: DASHBOARD_KINDS[kind], ...params },
          deleteServices,
        );
        return reply.send();
      },
    );
  }

  const open = (inquiry: Inquiry, named: Named) => details.openWorkload(inquiry, "replicationcontroller", named);
  detail(CONTROLLER, PodListSchema, async (inquiry, named, page) => (await open(inquiry, named)).podList(page), "/pod");
  detail(
    CONTROLLER,
    EventListSchema,
    async (inquiry, named, page) => (await open(inquiry, named)).eventList(page),
    "/event",
  );
  detail(
    CONTROLLER,
    ServiceListSchema,
    async (inquiry, named, page) => (await open(inquiry, named)).serviceList(page),
    "/service",
  );

  const withLimit = ClusterQuerySchema.extend({ limit: z.coerce.number().int().optional() });
  app.get(
    `${CONTROLLER}/:namespace/:name/podcontainer`,
    { schema: { tags, params: NamedSchema, querystring: withLimit, response: { 200: PodsWithContainersSchema } } },
    async (request, reply) =>
      details.listPodsWithContainers(await inquire(request, reply), request.params, request.query.limit),
  );

  app.post(
    `${CONTROLLER}/:namespace/:name/update/pod`,
    {
      schema: {
        tags,
        params: NamedSchema,
        querystring: ClusterQuerySchema,
        body: ReplicasSchema,
        response: { 202: z.undefined() },
      },
    },
    async (request, reply) => {
      const address = { resource: DASHBOARD_KINDS.replicationcontroller, ...request.params };
      await scale(await inquire(request, reply), address, request.body.replicas);
      return reply.code(202).send();
    },
  );
}
