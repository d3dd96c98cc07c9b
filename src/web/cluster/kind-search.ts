import type { Kind } from "../../model/kind.ts";

/** Lower is better; undefined is no match. */
function rank(kind: Kind, text: string): number | undefined {
  const names = [kind.plural, kind.kind.toLowerCase(), kind.resource];
  if (kind.shortNames.includes(text) || names.includes(text)) return 0;
  if (names.some((name) => name.startsWith(text))) return 1;
  if (names.slice(0, 2).some((name) => name.includes(text))) return 2;
  const everything = [...names, ...kind.shortNames].join(" ");
  return text.split(/\s+/).every((word) => everything.includes(word)) ? 3 : undefined;
}

/** The kinds that match by name, short name or group, best first. Ties keep their order, which is kubectl's. */
export function searchKinds(kinds: Kind[], query: string): Kind[] {
  const text = query.trim().toLowerCase();
  const byRank: Kind[][] = [[], [], [], []];
  for (const kind of kinds) byRank[rank(kind, text) ?? -1]?.push(kind);
  return byRank.flat();
}
