import { isAbsent, messageOf, StatusError, toProblem } from "../../model/errors.ts";
import { profileOf } from "../../model/kinds/registry.ts";
import { controllerOf, type KubeObject, type Service } from "../../model/object.ts";
import { serviceSelects } from "../../model/selector.ts";
import { WORKLOAD_RESOURCES, type WorkloadFacts, type WorkloadResource } from "../../model/workloads/facts.ts";
import type { Inquiry } from "../inquiry.ts";
import { deleteObject, getObject, listObjects } from "../resources/object.ts";

interface Address {
  resource: WorkloadResource;
  namespace: string;
  name: string;
}

/** With `deleteServices`, also the Services that select this workload's pods and nobody else's. */
export async function deleteWorkload(inquiry: Inquiry, address: Address, deleteServices: boolean): Promise<void> {
  if (!deleteServices) return deleteObject(inquiry, address, {});
  const workload = await getObject(inquiry, address);
  const services = await findOwnServices(inquiry, address, workload);
  const { namespace } = address;
  // Once the workload is gone, the request cannot be repeated to finish the job. So a refusal must come first.
  for (const { metadata } of services) {
    await inquiry.gate.require({
      verb: "delete",
      kind: await inquiry.kind("services"),
      namespace,
      name: metadata.name,
    });
  }

  await deleteObject(inquiry, address, { uid: workload.metadata.uid });
  const failures: { name: string; error: unknown }[] = [];
  for (const { name, uid } of services.map(({ metadata }) => metadata)) {
    await deleteObject(inquiry, { resource: "services", namespace, name }, { uid }).catch((error: unknown) => {
      if (!isAbsent(error)) failures.push({ name, error });
    });
  }
  if (!failures[0]) return;
  const { code, reason } = toProblem(failures[0].error);
  const left = failures.map(({ name, error }) => `${name} (${messageOf(error)})`).join(", ");
  throw new StatusError(code, reason, `${address.name} was deleted, but not these of its Services: ${left}.`);
}

/** Read from the API server: a cache that is a moment behind could cost another workload its Service. */
async function findOwnServices(
  inquiry: Inquiry,
  { resource, namespace }: Address,
  workload: KubeObject,
): Promise<Service[]> {
  const templateLabels = (kind: string, object: KubeObject) =>
    (profileOf(kind).facts?.(object, (value) => value) as WorkloadFacts | undefined)?.templateLabels ?? {};
  const all = await listObjects<Service>(inquiry, "services", namespace);
  const selecting = all.filter(({ spec }) => serviceSelects(spec?.selector ?? {}, templateLabels(resource, workload)));
  if (selecting.length === 0) return [];

  const { uid } = workload.metadata;
  const othersTemplates = WORKLOAD_RESOURCES.map(async (kind) =>
    (await listObjects(inquiry, kind, namespace))
      .filter(({ metadata }) => metadata.uid !== uid)
      .map((other) => templateLabels(kind, other)),
  );
  const othersPods = listObjects(inquiry, "pods", namespace).then((pods) =>
    pods.filter((pod) => controllerOf(pod)?.uid !== uid).map(({ metadata }) => metadata.labels ?? {}),
  );
  const othersLabels = (await Promise.all([...othersTemplates, othersPods])).flat();
  return selecting.filter(({ spec }) => !othersLabels.some((labels) => serviceSelects(spec?.selector ?? {}, labels)));
}
