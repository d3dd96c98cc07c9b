import type { KeyedRow, Ordering } from "./ordering.ts";
import type { Row } from "./row.ts";

/** Rows in one order. Changes are only noted, and merged in at the next read: no change costs a whole sort. */
export class SortedRows {
  readonly #ordering: Ordering;
  #rows: Row[] = [];
  readonly #added: Set<Row>;
  readonly #removed = new Set<Row>();

  constructor(ordering: Ordering, rows: Iterable<Row>) {
    this.#ordering = ordering;
    this.#added = new Set(rows);
  }

  /** Nobody has read it for so long that sorting afresh would be no dearer than catching up. */
  get abandoned(): boolean {
    return this.#removed.size > 1000 && this.#removed.size > this.#rows.length / 2;
  }

  replace(previous: Row | undefined, next: Row | undefined): void {
    if (previous && !this.#added.delete(previous)) this.#removed.add(previous);
    if (next) this.#added.add(next);
  }

  read(): readonly Row[] {
    if (this.#removed.size > 0) this.#rows = this.#rows.filter((row) => !this.#removed.has(row));
    if (this.#added.size > 0) this.#rows = this.#mergeAdded();
    this.#removed.clear();
    this.#added.clear();
    return this.#rows;
  }

  #mergeAdded(): Row[] {
    const ordering = this.#ordering;
    const added = Array.from(this.#added, (row) => ordering.keyed(row)).sort((a, b) => ordering.compare(a, b));
    const merged: Row[] = [];
    let copied = 0;
    const copyUpTo = (end: number) => {
      for (; copied < end; copied++) merged.push(this.#rows[copied] as Row);
    };
    for (const entry of added) {
      copyUpTo(this.#positionOf(entry, copied));
      merged.push(entry.row);
    }
    copyUpTo(this.#rows.length);
    return merged;
  }

  #positionOf(entry: KeyedRow, from: number): number {
    let low = from;
    let high = this.#rows.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.#ordering.compare(this.#ordering.keyed(this.#rows[middle] as Row), entry) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
