import type { ObjectAddress } from "../../contract/common.ts";
import { isRecord, stringifyJson } from "../../model/json.ts";

export interface Field {
  /** Such as `secretRef.name`. Places in lists are left out. */
  path: string;
  text: string;
  /** The object that the text names. */
  link?: ObjectAddress;
}

const REFERENCES: [path: RegExp, resource: string][] = [
  [/(^|\.)configMap\.name$/, "configmaps"],
  [/(^|\.)(secret\.name|secretName|\w*[sS]ecretRef\.name)$/, "secrets"],
  [/^persistentVolumeClaim\.claimName$/, "persistentvolumeclaims"],
  [/(^|\.)storageClassName$/, "storageclasses.storage.k8s.io"],
];

/** Every value of a part of a spec that has too many shapes to give each a layout, such as a volume's source. */
export function fieldsOf(value: unknown, namespace?: string, path = ""): Field[] {
  if (Array.isArray(value)) {
    return value.some(isRecord)
      ? value.flatMap((item) => fieldsOf(item, namespace, path))
      : [{ path, text: value.join(", ") }];
  }
  if (isRecord(value)) {
    const itsNamespace = [value.namespace, value.secretNamespace, namespace].find((each) => typeof each === "string");
    return Object.entries(value).flatMap(([key, item]) => fieldsOf(item, itsNamespace, path ? `${path}.${key}` : key));
  }
  if (value == null || value === "") return [];
  // A file's mode is stored in decimal, and read in octal.
  if (typeof value === "number" && /(defaultMode|\.mode)$/.test(path)) return [{ path, text: `0${value.toString(8)}` }];
  if (typeof value !== "string") return [{ path, text: stringifyJson(value) }];
  const resource = REFERENCES.find(([pattern]) => pattern.test(path))?.[1];
  return [{ path, text: value, link: resource ? { resource, namespace, name: value } : undefined }];
}

/** A volume has one key that names its type, and holds that type's settings. */
export function volumeSource(source: object, namespace?: string): { type: string; fields: Field[] } {
  const [type = "unknown", settings] = Object.entries(source).find(([, value]) => isRecord(value)) ?? [];
  const fields = fieldsOf(settings, namespace, type).map((field) => ({
    ...field,
    path: field.path.slice(type.length + 1),
  }));
  return { type, fields };
}
