import type { SecretSpec } from "../../contract/deploy.ts";
import { readText, warningsOf, type KubeClient } from "../../kube/client.ts";
import { resourcePath, type KindLocation } from "../../kube/paths.ts";
import { pullSecret } from "../../model/deploy/pull-secret.ts";
import { parseJson } from "../../model/json.ts";
import type { KubeObject } from "../../model/object.ts";
import type { Inquiry } from "../inquiry.ts";

export const coreKind = (plural: string): KindLocation => ({ group: "", version: "v1", plural });

interface CreateOptions {
  namespace?: string;
  dryRun?: boolean;
  onWarning?: (warning: string) => void;
}

/** It takes no signal: a write that was given up on may be carried out all the same, and its outcome would be lost. */
export async function createObject(
  client: KubeClient,
  kind: KindLocation,
  object: object,
  { namespace, dryRun, onWarning }: CreateOptions = {},
): Promise<KubeObject> {
  const query = { fieldManager: "quarterdeck", fieldValidation: "Strict", dryRun: dryRun ? "All" : undefined };
  const response = await client.request({
    method: "POST",
    path: resourcePath(kind, { namespace }),
    query,
    body: object,
  });
  for (const warning of warningsOf(response)) onWarning?.(warning);
  return parseJson(await readText(response)) as KubeObject;
}

export async function createNamespace({ client }: Inquiry, name: string): Promise<void> {
  await createObject(client, coreKind("namespaces"), { apiVersion: "v1", kind: "Namespace", metadata: { name } });
}

export function createPullSecret({ client }: Inquiry, spec: SecretSpec): Promise<KubeObject> {
  return createObject(client, coreKind("secrets"), pullSecret(spec), { namespace: spec.namespace });
}
