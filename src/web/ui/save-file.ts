/** Long enough for the browser to have begun reading it. */
const RELEASE_AFTER_MS = 60_000;

export function saveFile(name: string, content: BlobPart): void {
  const link = document.createElement("a");
  // Typed so that no browser would ever open cluster data as a page of our origin.
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), RELEASE_AFTER_MS);
}
