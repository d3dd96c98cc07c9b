import type { Measure } from "./sample.ts";

const BINARY_SUFFIXES = ["", "Ki", "Mi", "Gi", "Ti", "Pi"];

/** Millicores or bytes, as a quantity that a manifest could hold. */
export function amountText(measure: Measure, amount: number): string {
  // Rounded up, as by `kubectl top`, so that a pod that does anything at all does not read as zero.
  if (measure === "cpu") return `${Math.ceil(Math.round(amount * 1000) / 1000)}m`;
  let [scaled, power] = [amount, 0];
  for (; Math.round(scaled) >= 1024 && power < BINARY_SUFFIXES.length - 1; power++) scaled /= 1024;
  return `${Number(scaled.toFixed(power > 0 && scaled < 100 ? 1 : 0))}${BINARY_SUFFIXES[power]}`;
}
