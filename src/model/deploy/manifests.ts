import { isRecord } from "../json.ts";
import type { YamlDocument } from "../yaml/read.ts";

const API_VERSION = /^(?:([a-z\d][a-z\d.-]*)\/)?([a-z\d][a-z\d-]*)$/;

export interface Manifest {
  group: string;
  version: string;
  kind: string;
  /** Empty with `generateName`. */
  name: string;
  /** Empty when the object names none. */
  namespace: string;
  object: Record<string, unknown>;
}

/** One object of a file, or why what stands in its place is none. */
export type FileEntry = { line: number } & ({ manifest: Manifest } | { fault: string });

/** A file's objects in order, with every List replaced by its items. */
export function entriesOf(documents: YamlDocument[]): FileEntry[] {
  return documents.flatMap((document) => flatten(document.value, [], document));
}

function flatten(value: unknown, path: PropertyKey[], document: YamlDocument): FileEntry[] {
  if (!isList(value)) return [{ line: document.lineOf(path), ...readManifest(value) }];
  // The API server leaves the type off the items of a PodList and its like.
  const implied = value.kind === "List" ? {} : { apiVersion: value.apiVersion, kind: value.kind.replace(/List$/, "") };
  return (value.items ?? []).flatMap((item, index) =>
    flatten(isRecord(item) ? { ...implied, ...item } : item, [...path, "items", index], document),
  );
}

/** A custom kind may be called AllowList, so the name alone does not tell. */
function isList(value: unknown): value is { apiVersion?: unknown; kind: string; items?: unknown[] | null } {
  if (!isRecord(value) || typeof value.kind !== "string" || !value.kind.endsWith("List")) return false;
  return Array.isArray(value.items) || value.items === null;
}

function readManifest(object: unknown): { manifest: Manifest } | { fault: string } {
  if (Array.isArray(object)) return { fault: "This is a bare list. Put --- between objects, or use `kind: List`." };
  if (!isRecord(object)) return { fault: "This is not a Kubernetes object, which has an apiVersion and a kind." };
  const { apiVersion, kind, metadata } = object;
  if (typeof kind !== "string" || kind === "") return { fault: "The object has no kind." };
  const [, group = "", version] = API_VERSION.exec(typeof apiVersion === "string" ? apiVersion : "") ?? [];
  if (!version) return { fault: "The object needs an apiVersion, such as v1 or apps/v1." };

  const given = isRecord(metadata) ? metadata : {};
  const [name, namespace] = [given.name ?? "", given.namespace ?? ""];
  if (typeof name !== "string" || typeof namespace !== "string") {
    return { fault: "The object's name and namespace must be text. Put them in quotes." };
  }
  // The API server gives a Service its address before it checks the name. With no name to record the address under,
  // it tries every one in the range, for minutes, and other Services wait meanwhile.
  const nameOrPrefix = name || (typeof given.generateName === "string" ? given.generateName : "");
  if (!nameOrPrefix) return { fault: `The ${kind} has no metadata.name.` };
  if (/^\.\.?$|[/%]/.test(nameOrPrefix)) return { fault: "A name must not be . or .., or contain / or %." };
  return { manifest: { group, version, kind, name, namespace, object } };
}
