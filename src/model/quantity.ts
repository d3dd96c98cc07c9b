const QUANTITY = /^([+-]?(?:\d+\.?\d*|\.\d+))(?:([KMGTPE])i|([numkMGTPE])|[eE]([+-]?\d+))?$/;
const DECIMAL_EXPONENTS: Record<string, number> = { n: -9, u: -6, m: -3, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18 };

/** A Kubernetes quantity in its base unit (cores, bytes), or undefined for any other text. */
export function parseQuantity(text: string): number | undefined {
  const [, digits, binary, decimal, exponent] = QUANTITY.exec(text) ?? [];
  if (digits === undefined) return undefined;
  if (binary) return Number(digits) * 1024 ** ("KMGTPE".indexOf(binary) + 1);
  // Scaling in the text rounds once, where multiplying by 0.001 would round twice.
  return Number(`${digits}e${decimal ? DECIMAL_EXPONENTS[decimal] : (exponent ?? 0)}`);
}
