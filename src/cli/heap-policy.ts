import { setFlagsFromString } from "node:v8";

/**
 * A list arrives as megabytes of JSON of which a few percent is kept. Left to itself, V8 lets that garbage grow the heap
 * to four times what is live. Flags on the command line cannot be had for a `bin`, and these two are read as it runs.
 */
export function keepHeapSmall(): void {
  setFlagsFromString("--heap-growing-percent=20");
  // Optimising undici's WebAssembly parser briefly takes 35 MB, and gains nothing on bodies this large.
  setFlagsFromString("--liftoff-only");
}
