const MAX_NAMED = 5;

/** `a, b and c`, or `a, b, c, d, e and 995 more`. */
export function nameList(names: string[]): string {
  const rest = names.length - MAX_NAMED;
  const parts = rest > 1 ? [...names.slice(0, MAX_NAMED), `${rest} more`] : names;
  return new Intl.ListFormat("en-GB").format(parts);
}
