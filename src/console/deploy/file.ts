import { setTimeout as delay } from "node:timers/promises";
import type { AppDeploymentFromFileSpec, DeployedFile, FileResult } from "../../contract/deploy.ts";
import type { KubeClient } from "../../kube/client.ts";
import { fetchServedKinds, type ServedKind } from "../../kube/discovery/served-kinds.ts";
import type { FileEntry, Manifest } from "../../model/deploy/manifests.ts";
import { badRequest, fromProblem, toProblem } from "../../model/errors.ts";
import { resourceName } from "../../model/kind.ts";
import type { CustomResourceDefinition } from "../../model/object.ts";
import type { Inquiry } from "../inquiry.ts";
import { createObject } from "./create.ts";
import { readManifestFile } from "./read-file.ts";

const NEW_KIND = { waitMs: 10_000, pollMs: 100 };

/** Creates a file's objects in order, and goes on past failures. Throws the first of them if nothing was created. */
export async function deployFile({ client, signal }: Inquiry, spec: AppDeploymentFromFileSpec): Promise<DeployedFile> {
  const { name, content } = spec;
  const { entries, warnings } = readManifestFile(content);
  const creator = new Creator(client, spec.namespace || "default");
  const results: FileResult[] = [];
  for (const entry of entries) {
    const result = await creator.create(entry);
    results.push(result);
    // A closed tab does not cut a file short, but there is no use in failing on for nobody.
    if (result.problem && signal.aborted) break;
  }

  const failures = results.flatMap(({ line, problem }) =>
    problem ? [{ ...problem, message: `Line ${line}: ${problem.message}` }] : [],
  );
  if (failures[0] && failures.length === results.length) throw fromProblem(failures[0]);
  return {
    name,
    content,
    error: failures.map(({ message }) => message).join("\n"),
    results,
    warnings: [...warnings, ...creator.warnings],
  };
}

/** Creates the objects of one file, in which a CRD may come just before the first object of its kind. */
class Creator {
  readonly warnings: string[] = [];
  readonly #client: KubeClient;
  readonly #defaultNamespace: string;
  /** By apiVersion. */
  readonly #served = new Map<string, ServedKind[]>();
  /** By `Kind.group`, for the kinds that this file has defined: when to stop waiting for them. */
  readonly #expectedByMs = new Map<string, number>();

  constructor(client: KubeClient, defaultNamespace: string) {
    this.#client = client;
    this.#defaultNamespace = defaultNamespace;
  }

  async create(entry: FileEntry): Promise<FileResult> {
    const result: FileResult = { line: entry.line, resource: "", kind: "", namespace: "", name: "" };
    try {
      if ("fault" in entry) throw badRequest(entry.fault);
      const { manifest } = entry;
      [result.kind, result.name] = [manifest.kind, manifest.name];
      const { plural, namespaced } = await this.#resolve(manifest);
      result.resource = resourceName(plural, manifest.group);
      result.namespace = namespaced ? manifest.namespace || this.#defaultNamespace : "";

      const created = await createObject(this.#client, { ...manifest, plural }, manifest.object, {
        namespace: result.namespace,
        onWarning: (warning) => this.warnings.push(`Line ${entry.line}: ${warning}`),
      });
      if (result.resource === "customresourcedefinitions.apiextensions.k8s.io") {
        const { names, group } = (created as CustomResourceDefinition).spec;
        this.#expectedByMs.set(`${names.kind}.${group}`, performance.now() + NEW_KIND.waitMs);
      }
      return { ...result, name: created.metadata.name ?? "" };
    } catch (error) {
      return { ...result, problem: toProblem(error) };
    }
  }

  async #resolve({ group, version, kind }: Manifest): Promise<ServedKind> {
    const apiVersion = group ? `${group}/${version}` : version;
    for (let served = this.#served.get(apiVersion); ; served = undefined) {
      served ??= await fetchServedKinds(this.#client, group, version);
      this.#served.set(apiVersion, served);
      const found = served.find((each) => each.kind === kind);
      if (found) return found;
      if (performance.now() > (this.#expectedByMs.get(`${kind}.${group}`) ?? 0)) {
        throw badRequest(`The cluster has no kind ${JSON.stringify(kind)} in ${apiVersion}.`);
      }
      await delay(NEW_KIND.pollMs);
    }
  }
}
