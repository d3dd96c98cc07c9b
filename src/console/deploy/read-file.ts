import { runInNewContext } from "node:vm";
import { FILE_TOO_LARGE, MAX_FILE_BYTES, MAX_FILE_OBJECTS } from "../../model/deploy/limits.ts";
import { entriesOf, type FileEntry } from "../../model/deploy/manifests.ts";
import { badRequest, StatusError } from "../../model/errors.ts";
import { isRecord } from "../../model/json.ts";
import { YamlError } from "../../model/yaml/error.ts";
import { readYaml } from "../../model/yaml/read.ts";

const MAX_READ_MS = 2000;

export interface ManifestFile {
  entries: FileEntry[];
  warnings: string[];
}

/** Throws a 400 for a file that cannot be read or has no objects, and a 413 for one past a limit. */
export function readManifestFile(content: string, maxMs = MAX_READ_MS): ManifestFile {
  const tooLarge = (message: string) => new StatusError(413, "PayloadTooLarge", message);
  if (Buffer.byteLength(content) > MAX_FILE_BYTES) throw tooLarge(FILE_TOO_LARGE);
  const read = (): ManifestFile => {
    const { documents, warnings } = readYaml(separateJsonObjects(content));
    return { entries: entriesOf(documents), warnings: warnings.map(({ line, message }) => `Line ${line}: ${message}`) };
  };

  let file: ManifestFile;
  try {
    // Text that is all syntax errors takes many times longer than its size suggests. This is the one way that Node
    // has to interrupt synchronous code; the file is never run.
    file = runInNewContext("read()", { read }, { timeout: maxMs }) as ManifestFile;
  } catch (error) {
    if (error instanceof YamlError) throw badRequest(error.message);
    if (!isRecord(error) || error.code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw tooLarge("The file takes too long to read. Check that it is YAML or JSON, or split it up.");
  }
  if (file.entries.length === 0) throw badRequest("The file has no objects in it.");
  if (file.entries.length > MAX_FILE_OBJECTS) {
    throw tooLarge(`The file has more than ${MAX_FILE_OBJECTS} objects. Split it up.`);
  }
  return file;
}

/** kubectl also takes JSON objects one after another, as `jq` prints them. Every line keeps its number. */
function separateJsonObjects(content: string): string {
  return content.trimStart().startsWith("{") ? content.replace(/(\}\s*\n)\{/g, "$1--- {") : content;
}
