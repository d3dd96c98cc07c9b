const MAX_PATH_LENGTH = 255;
const DIGEST_DIGITS = new Map([
  ["sha256", 64],
  ["sha384", 96],
  ["sha512", 128],
]);
const HOST_AND_PORT = /^(?:\[[\dA-Fa-f:]+\]|([^:]+))(?::\d+)?$/;
const HOST_LABEL = /^[\dA-Za-z]+(?:-+[\dA-Za-z]+)*$/;
const PATH_PART = /^[\da-z]+(?:(?:\.|__?|-+)[\da-z]+)*$/;
const TAG = /^\w[\w.-]{0,127}$/;

/** Why this is not of the form `[host[:port]/]path[:tag][@digest]`, or undefined when it is. */
export function imageReferenceFault(reference: string): string | undefined {
  if (reference === "") return "Name an image, such as nginx:1.27.";
  if (/\s/.test(reference)) return "An image reference cannot contain spaces.";
  if (/^[\da-f]{64}$/.test(reference)) return "This is an image's ID. Give its name, as in name@sha256:digest.";
  if (reference.includes("://")) return "Leave out the scheme: a reference starts with the registry's host.";

  const [named, digest] = splitAt(reference, reference.indexOf("@"));
  const colon = named.lastIndexOf(":");
  const [name, tag] = splitAt(named, colon > named.lastIndexOf("/") ? colon : -1);
  return nameFault(name) ?? tagFault(tag) ?? digestFault(digest);
}

function splitAt(text: string, index: number): [string, string | undefined] {
  return index < 0 ? [text, undefined] : [text.slice(0, index), text.slice(index + 1)];
}

function isHost(text: string): boolean {
  const match = HOST_AND_PORT.exec(text);
  return match !== null && (match[1]?.split(".").every((label) => HOST_LABEL.test(label)) ?? true);
}

function nameFault(name: string): string | undefined {
  const [first, rest] = splitAt(name, name.indexOf("/"));
  const path = rest !== undefined && isHost(first) ? rest : name;
  if (rest !== undefined && path === name && first.includes(":")) {
    return "The registry must be a host name or a [bracketed] IPv6 address, and its port a number.";
  }
  if (path.length > MAX_PATH_LENGTH) return `The image's name is longer than ${MAX_PATH_LENGTH} characters.`;
  const isPath = (text: string) => text.split("/").every((part) => PATH_PART.test(part));
  if (isPath(path)) return undefined;
  return isPath(path.toLowerCase())
    ? "The image's name must be in lower case."
    : "Each part of the image's name must be letters and digits, joined by a dot, one or two underscores, or hyphens.";
}

function tagFault(tag: string | undefined): string | undefined {
  if (tag === undefined || TAG.test(tag)) return undefined;
  return "The tag must be 1 to 128 letters, digits, underscores, dots or hyphens, and not start with a dot or hyphen.";
}

function digestFault(digest: string | undefined): string | undefined {
  if (digest === undefined) return undefined;
  const [algorithm, hex = ""] = splitAt(digest, digest.indexOf(":"));
  const digits = DIGEST_DIGITS.get(algorithm);
  if (!digits) return "The digest must start with sha256:, sha384: or sha512:.";
  if (hex.length === digits && /^[\da-f]+$/.test(hex)) return undefined;
  return `A ${algorithm} digest has exactly ${digits} lower-case hex digits.`;
}
