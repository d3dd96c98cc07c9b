import { randomInt } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { readText, requestJson, type KubeClient } from "../../kube/client.ts";
import { resourcePath, SERVICES, type KindLocation } from "../../kube/paths.ts";
import { appObjects } from "../../model/deploy/app-objects.ts";
import { appNameFault, specFaults, type AppSpec } from "../../model/deploy/app-spec.ts";
import { badRequest, hasCode, isAbsent, isTransient, messageOf, StatusError, toProblem } from "../../model/errors.ts";
import type { KubeObject, Service } from "../../model/object.ts";
import type { Inquiry } from "../inquiry.ts";
import { coreKind, createObject } from "./create.ts";

const DEPLOYMENTS: KindLocation = { group: "apps", version: "v1", plural: "deployments" };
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
      (error: unknown) => isAbsent(error) || Promise.reject(error),
    );
  return (await Promise.all([DEPLOYMENTS, coreKind("replicationcontrollers"), SERVICES].map(isFree))).every(Boolean);
}

/** Creates the Deployment and its Service, or neither. Gives the API server's warnings. */
export async function deployApp(inquiry: Inquiry, spec: AppSpec): Promise<string[]> {
  const { client, signal } = inquiry;
  const faults = Object.entries(specFaults(spec)).map(([field, fault]) => `${field}: ${fault}`);
  if (faults.length > 0) throw badRequest(faults.join(" "));
  const { namespace } = spec;
  const { deployment, service } = appObjects(spec, portSuffix);

  const warnings: string[] = [];
  const trial = { namespace, dryRun: true, onWarning: (warning: string) => warnings.push(warning) };
  await createObject(client, DEPLOYMENTS, deployment, trial);
  if (service) await createObject(client, SERVICES, service, trial);
  // A namesake Service would send its traffic to these pods. Who may not look is still allowed to deploy.
  const isFree = await isAppNameValid(inquiry, namespace, spec.name).catch(
    (error: unknown) => hasCode(error, 403) || Promise.reject(error),
  );
  if (!isFree) {
    throw new StatusError(
      409,
      "AlreadyExists",
      `A Service or ReplicationController in ${namespace} is named ${spec.name}.`,
    );
  }

  // Past this point the work is finished or undone, whether or not anyone still waits for the answer.
  signal.throwIfAborted();
  const created = await createObject(client, DEPLOYMENTS, deployment, { namespace }).catch((error: unknown) => {
    throw mayHaveWorked(error) ? withOutcome(error, "Check whether the Deployment was created all the same.") : error;
  });
  if (!service) return warnings;
  try {
    await createObject(client, SERVICES, service, { namespace });
  } catch (error) {
    const exists = mayHaveWorked(error) ? await wasCreated(client, service) : false;
    if (exists) return warnings;
    const outcome = await remove(client, created).then(
      () => "The Deployment was removed again.",
      (fault: unknown) => `The Deployment is still there, because removing it failed: ${messageOf(fault)}`,
    );
    throw withOutcome(
      error,
      exists === false ? outcome : `${outcome} Check whether the Service was created all the same.`,
    );
  }
  return warnings;
}

/** No answer came, from the API server or to it from etcd, which is not the same as a refusal. */
const mayHaveWorked = (error: unknown) => hasCode(error, 500, 502, 503, 504);

function withOutcome(error: unknown, outcome: string): StatusError {
  const { code, reason, message } = toProblem(error);
  return new StatusError(code, reason, `${message.replace(/\.$/, "")}. ${outcome}`, { cause: error });
}

/** The random names of its ports tell our Service from a namesake. Undefined when the API server will not say. */
function wasCreated(client: KubeClient, { metadata, spec }: Service): Promise<boolean | undefined> {
  return insisting(() => requestJson<Service>(client, { path: resourcePath(SERVICES, metadata) })).then(
    (found) => found.spec?.ports?.[0]?.name === spec?.ports?.[0]?.name,
    (error: unknown) => (isAbsent(error) ? false : undefined),
  );
}

async function remove(client: KubeClient, { metadata }: KubeObject): Promise<void> {
  const preconditions = { uid: metadata.uid };
  const body = { apiVersion: "v1", kind: "DeleteOptions", propagationPolicy: "Background", preconditions };
  const path = resourcePath(DEPLOYMENTS, metadata);
  await insisting(async () => readText(await client.request({ method: "DELETE", path, body }))).catch(
    (error: unknown) => {
      // Ours is gone already. On 409 a namesake has its place, and that one is not ours to remove.
      if (!isAbsent(error) && !hasCode(error, 409)) throw error;
    },
  );
}

async function insisting<Answer>(attempt: () => Promise<Answer>): Promise<Answer> {
  for (let failures = 0; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      const delayMs = ROLLBACK_RETRY_DELAYS_MS[failures];
      if (delayMs === undefined || !isTransient(error)) throw error;
      await delay(delayMs);
    }
  }
}
