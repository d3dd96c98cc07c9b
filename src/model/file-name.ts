const MAX_CHARACTERS = 120;

/** The last part of a path, fit to be saved under: not hidden, and with nothing that a header or a system would read. */
export function safeFileName(path: string): string {
  const name = path.slice(path.lastIndexOf("/") + 1).replaceAll(/[^\p{L}\p{M}\p{N}._+@=-]/gu, "_");
  // The end is kept, because it has the extension.
  const short = Array.from(name).slice(-MAX_CHARACTERS).join("");
  return short.replace(/^[.-]+/, "").replace(/\.+$/, "") || "download";
}
