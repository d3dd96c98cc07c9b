import type { ObjectAddress } from "../../contract/common.ts";
import type { DeleteOptions, ObjectDetail } from "../../contract/object.ts";
import { watchForChanges } from "../../kube/change-watch.ts";
import { readText, requestJson } from "../../kube/client.ts";
import { resourcePath } from "../../kube/paths.ts";
import { readTable, TABLE_ACCEPT } from "../../kube/table.ts";
import { badRequest, notFound } from "../../model/errors.ts";
import type { Kind } from "../../model/kind.ts";
import { healthOf, profileOf } from "../../model/kinds/registry.ts";
import { Listeners } from "../../model/listeners.ts";
import type { KubeObject } from "../../model/object.ts";
import { maskSecret } from "../../model/secret.ts";
import { cellReader } from "../../model/table-cells.ts";
import type { Inquiry } from "../inquiry.ts";

const OBJECT_WATCH_LINGER_MS = 10_000;

export interface Located {
  kind: Kind;
  /** Undefined for a cluster-scoped kind, whatever was asked. */
  namespace: string | undefined;
  name: string;
  path: string;
}

/** As with kubectl, no namespace means the default one. */
export async function locate(inquiry: Inquiry, { resource, name, ...address }: ObjectAddress): Promise<Located> {
  const kind = await inquiry.kind(resource);
  const namespace = kind.namespaced ? (address.namespace ?? inquiry.cluster.defaultNamespace) : undefined;
  return { kind, namespace, name, path: resourcePath(kind, { namespace, name }) };
}

export async function getObject(inquiry: Inquiry, address: ObjectAddress, reveal = false): Promise<KubeObject> {
  const { kind, path } = await locate(inquiry, address);
  const object = await requestJson<KubeObject>(inquiry.client, { path, signal: inquiry.signal });
  return reveal ? object : concealed(kind, object);
}

export async function getObjectDetail(inquiry: Inquiry, address: ObjectAddress): Promise<ObjectDetail> {
  const located = await locate(inquiry, address);
  const { kind, path } = located;
  followObject(inquiry, located);
  const query = { includeObject: "Object" };
  const answer = await requestJson(inquiry.client, { path, query, accept: TABLE_ACCEPT, signal: inquiry.signal });
  const { columns = [], rows } = readTable(answer, "object");
  const [row] = rows;
  if (!row) throw notFound(`${kind.resource} ${JSON.stringify(address.name)} not found`);

  const apiVersion = kind.group ? `${kind.group}/${kind.version}` : kind.version;
  const object = { apiVersion, kind: kind.kind, ...row.object };
  const cells = cellReader(profileOf(kind.resource), columns, new Map())(row.cells, object, Date.now());
  return { object: concealed(kind, object), verdict: healthOf(kind, object), columns, cells };
}

export async function deleteObject(inquiry: Inquiry, address: ObjectAddress, options: DeleteOptions): Promise<void> {
  const { kind, path } = await locate(inquiry, address);
  if (kind.namespaced && !address.namespace) throw badRequest(`Name the namespace of the ${kind.kind} to delete.`);
  // Without a policy, Jobs and ReplicationControllers would leave their pods behind.
  const { uid, propagation = "Background" } = options;
  const body = {
    apiVersion: "v1",
    kind: "DeleteOptions",
    propagationPolicy: propagation,
    preconditions: uid ? { uid } : undefined,
  };
  await readText(await inquiry.client.request({ method: "DELETE", path, body }));
}

function concealed(kind: Kind, object: KubeObject): KubeObject {
  return kind.resource === "secrets" ? maskSecret(object) : object;
}

/** The watch only says when to read again, so a user who may get the object but not watch it is served by rechecks. */
function followObject(inquiry: Inquiry, { kind, namespace, name, path }: Located): void {
  if (!kind.verbs.includes("watch")) return;
  const start = () => {
    const changes = new Listeners();
    const watch = watchForChanges({
      client: inquiry.client,
      path: resourcePath(kind, { namespace }),
      query: { fieldSelector: `metadata.name=${name.replaceAll(/[\\,=]/g, "\\$&")}` },
      timing: inquiry.settings.timing.watch,
      onChange: () => changes.notify(),
    });
    return { changes, stop: () => watch.stop() };
  };
  const { changes } = inquiry.hold(inquiry.cluster.objectWatches.acquire(path, start, OBJECT_WATCH_LINGER_MS));
  inquiry.dependOn(changes);
}
