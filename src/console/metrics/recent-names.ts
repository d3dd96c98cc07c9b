/** The names that viewers asked about last. Where a round cannot read everything, it reads these first. */
export class RecentNames {
  readonly #max: number;
  readonly #names = new Set<string>();

  constructor(max: number) {
    this.#max = max;
  }

  /** Says whether the name is new. */
  note(name: string): boolean {
    const isNew = !this.#names.delete(name);
    this.#names.add(name);
    if (this.#names.size > this.#max) this.#names.delete(this.#names.values().next().value ?? "");
    return isNew;
  }

  newestFirst(): string[] {
    return [...this.#names].reverse();
  }

  /** Up to `limit` of the candidates: the recent ones, then the rest in their own order. */
  choose(candidates: ReadonlySet<string>, limit: number): string[] {
    const recent = this.newestFirst().filter((name) => candidates.has(name));
    return [...new Set([...recent, ...candidates])].slice(0, limit);
  }
}
