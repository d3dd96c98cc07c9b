export interface BackoffPolicy {
  firstMs: number;
  maxMs: number;
}

/** Doubles with each failure, and falls anywhere in its upper half so that many clients do not return together. */
export function backoffMs(failures: number, policy: BackoffPolicy, random = Math.random): number {
  const ceilingMs = Math.min(policy.maxMs, policy.firstMs * 2 ** Math.max(0, failures - 1));
  return Math.round(ceilingMs * (0.5 + random() / 2));
}
