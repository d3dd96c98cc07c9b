const ZERO = 48;
const isDigit = (code: number) => code >= ZERO && code <= ZERO + 9;
const foldCase = (code: number) => (code >= 65 && code <= 90 ? code + 32 : code);

/**
 * Orders text as people do: `pod-2` before `pod-10`, and without regard to case unless nothing else differs.
 * It allocates nothing and is many times faster than `Intl.Collator`, which matters in a sort of 150,000 names.
 */
export function compareNatural(a: string, b: string): number {
  if (a === b) return 0;
  let i = 0;
  let j = 0;
  while (i < a.length && j < b.length) {
    const left = a.charCodeAt(i);
    const right = b.charCodeAt(j);
    if (!isDigit(left) || !isDigit(right)) {
      const difference = foldCase(left) - foldCase(right);
      if (difference !== 0) return difference;
      i++;
      j++;
      continue;
    }
    while (i < a.length && a.charCodeAt(i) === ZERO) i++;
    while (j < b.length && b.charCodeAt(j) === ZERO) j++;
    // Of two numbers the longer is larger; at equal length the first digit that differs decides.
    let difference = 0;
    for (; ; i++, j++) {
      const leftGoesOn = i < a.length && isDigit(a.charCodeAt(i));
      const rightGoesOn = j < b.length && isDigit(b.charCodeAt(j));
      if (leftGoesOn !== rightGoesOn) return leftGoesOn ? 1 : -1;
      if (!leftGoesOn) break;
      difference ||= a.charCodeAt(i) - b.charCodeAt(j);
    }
    if (difference !== 0) return difference;
  }
  return a.length - i - (b.length - j) || (a < b ? -1 : 1);
}
