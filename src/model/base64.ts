/** Empty bytes can come from the API server as null. */
export function base64ToBytes(encoded: string | null): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(encoded ?? ""), (character) => character.charCodeAt(0));
}
