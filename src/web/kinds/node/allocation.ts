import { amountText } from "../../../model/metrics/amount-text.ts";
import type { Amounts } from "../../../model/workloads/pod-resources.ts";

const FIRST = ["cpu", "memory", "ephemeral-storage", "pods"];

const isBytes = (resource: string) =>
  resource === "memory" || resource === "ephemeral-storage" || resource.startsWith("hugepages-");

/** The usual resources, then the others that the node has any of, or that its pods ask for. */
export function resourcesIn(...all: Amounts[]): string[] {
  const present = all.flatMap((amounts) => Object.keys(amounts).filter((resource) => amounts[resource]));
  return [...new Set([...FIRST, ...present.sort()])];
}

/** In whole percent, by kubectl's arithmetic: both sides round up to a millicore or a byte, and the result down. */
export function percentOf(amount = 0, allocatable = 0): number {
  return allocatable > 0 ? Math.trunc((Math.ceil(amount) / Math.ceil(allocatable)) * 100) : 0;
}

const MEBIBYTE = 1024 ** 2;

/** `text` is kubectl's for whole millicores and mebibytes. Other sizes are rounded there, and `exact` has them. */
export function spellAmount(resource: string, amount = 0): { text: string; exact?: string } {
  if (amount === 0) return { text: "0" };
  if (resource === "cpu") return { text: amount % 1000 === 0 ? String(amount / 1000) : amountText("cpu", amount) };
  const count = Math.ceil(amount).toLocaleString("en");
  if (!isBytes(resource)) return { text: count };
  const mebibytes = amount / MEBIBYTE;
  const whole = mebibytes % 1024 === 0 ? `${mebibytes / 1024}Gi` : `${mebibytes}Mi`;
  return { text: Number.isInteger(mebibytes) ? whole : amountText("memory", amount), exact: `${count} bytes` };
}
