import { factsOf, type Row } from "../../cache/row.ts";
import type { Pagination } from "../../contract/dashboard/common.ts";
import type { Service, ServiceDetail, ServiceList } from "../../contract/dashboard/services.ts";
import { serviceProfile } from "../../model/kinds/service.ts";
import { serviceSelects } from "../../model/selector.ts";
import type { Inquiry } from "../inquiry.ts";
import { getObjectRow } from "../resources/object.ts";
import { metaOfRow } from "./meta.ts";
import { inNameOrder, paginate, type ListRequest } from "./pagination.ts";
import { toPodList, type Named } from "./pods.ts";

function toService(row: Row): Service {
  const { ports, externalHosts, selector, type, clusterIP } = factsOf(serviceProfile, row);
  const endpoint = (host: string) => ({ host, ports: [...ports] });
  return {
    ...metaOfRow("service", row),
    selector,
    type,
    clusterIP,
    internalEndpoint: endpoint(row.namespace === "default" ? row.name : `${row.name}.${row.namespace}`),
    externalEndpoints: externalHosts.map(endpoint),
  };
}

export function toServiceList(services: Row[], pagination?: Pagination): ServiceList {
  const { rows, listMeta } = paginate(inNameOrder(services), pagination);
  return { services: rows.map(toService), listMeta };
}

export async function listServices(inquiry: Inquiry, request: ListRequest): Promise<ServiceList> {
  return toServiceList((await inquiry.rows("services", request.namespaces, "exact")).all(), request);
}

export async function getServiceDetail(inquiry: Inquiry, named: Named): Promise<ServiceDetail> {
  const service = toService((await getObjectRow(inquiry, { resource: "services", ...named })).row);
  const pods = await inquiry.rows("pods", [named.namespace], "exact");
  const behind = pods.all().filter(({ labels }) => serviceSelects(service.selector, labels));
  return { ...service, podList: await toPodList(inquiry, pods, behind) };
}
