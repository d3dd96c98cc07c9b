import { randomInt } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { readText, requestJson, type KubeClient } from "../../kube/client.ts";
import { resourcePath, type KindLocation } from "../../kube/paths.ts";
import { appObjects } from "../../model/deploy/app-objects.ts";
import { appNameFault, specFaults, type AppSpec } from "../../model/deploy/app-spec.ts";
import { badRequest, hasCode, messageOf, StatusError, toProblem } from "../../model/errors.ts";
import type { KubeObject, Service } from "../../model/object.ts";
import type { Inquiry } from "../inquiry.ts";
import { coreKind, createObject } from "./create.ts";

const DEPLOYMENTS: KindLocation = { group: "apps", version: "v1", plural: "deployments" };
const SERVICES = coreKind("services");
const ROLLBACK_RETRY_DELAYS_MS = [200, 1000, 3000];

const portSuffix = () =>
  randomInt(36 ** 5)
    .toString(36)
    .padStart(5, "0");

/** Whether the name is well formed, and free among the kinds that an application may be made of. */
export async function isAppNameValid({ client, signal }: Inquiry, namespace: string, name: string): Promise<boolean> {
  if (appNameFault(name)) return false;
  const isFree = (kind: KindLocation) =>
    requestJson(client, { path: resourcePath(kind, { namespace, name }), signal }).then(
      () => false,
      (error: unknown) => hasCode(error, 404) || Promise.reject(error),
    );
  return (await Promise.all([DEPLOYMENTS, coreKind("replicationcontrollers"), SERVICES].map(isFree))).every(Boolean);
}

/** Creates the Deployment and its Service, or neither. */
export async function deployApp({ client, signal }: Inquiry, spec: AppSpec): Promise<void> {
  const faults = Object.entries(specFaults(spec)).map(([field, fault]) => `${field}: ${fault}`);
  if (faults.length > 0) throw badRequest(faults.join(" "));
  const { namespace } = spec;
  const { deployment, service } = appObjects(spec, portSuffix);

  await createObject(client, DEPLOYMENTS, deployment, { namespace, dryRun: true });
  if (service) await createObject(client, SERVICES, service, { namespace, dryRun: true });

  // Past this point the work is finished or undone, whether or not anyone still waits for the answer.
  signal.throwIfAborted();
  const created = await createObject(client, DEPLOYMENTS, deployment, { namespace }).catch((error: unknown) => {
    throw mayHaveWorked(error) ? withOutcome(error, "Check whether the Deployment was created all the same.") : error;
  });
  if (!service) return;
  try {
    await createObject(client, SERVICES, service, { namespace });
  } catch (error) {
    if (mayHaveWorked(error) && (await wasCreated(client, service))) return;
    const outcome = await remove(client, created).then(
      () => "The Deployment was removed again.",
      (fault: unknown) => `The Deployment is still there, because removing it failed: ${messageOf(fault)}`,
    );
    throw withOutcome(error, outcome);
  }
}

/** No answer came, which is not the same as a refusal. */
const mayHaveWorked = (error: unknown) => hasCode(error, 502, 503, 504);

function withOutcome(error: unknown, outcome: string): StatusError {
  const { code, reason, message } = toProblem(error);
  return new StatusError(code, reason, `${message.replace(/\.$/, "")}. ${outcome}`, { cause: error });
}

/** The random names of its ports tell our Service from a namesake. */
async function wasCreated(client: KubeClient, { metadata, spec }: Service): Promise<boolean> {
  const found = await requestJson<Service>(client, { path: resourcePath(SERVICES, metadata) }).catch(() => undefined);
  return found?.spec?.ports?.[0]?.name === spec?.ports?.[0]?.name;
}

async function remove(client: KubeClient, { metadata }: KubeObject): Promise<void> {
  const preconditions = { uid: metadata.uid };
  const body = { apiVersion: "v1", kind: "DeleteOptions", propagationPolicy: "Background", preconditions };
  for (let failures = 0; ; failures++) {
    try {
      await readText(await client.request({ method: "DELETE", path: resourcePath(DEPLOYMENTS, metadata), body }));
      return;
    } catch (error) {
      // Ours is gone already. On 409 a namesake has its place, and that one is not ours to remove.
      if (hasCode(error, 404, 409)) return;
      const delayMs = ROLLBACK_RETRY_DELAYS_MS[failures];
      if (delayMs === undefined || !hasCode(error, 429, 500, 502, 503, 504)) throw error;
      await delay(delayMs);
    }
  }
}
