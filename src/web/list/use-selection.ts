import { useState } from "react";
import type { ListPage, ListQuery, ListRow, PrintedListPage } from "../../contract/list.ts";
import { messageOf } from "../../model/errors.ts";
import { MAX_DELETIONS } from "../../model/workloads/operations.ts";
import { getJson } from "../api/http.ts";
import { useClusterName } from "../navigation/use-search.ts";

type Named = Pick<ListRow, "namespace" | "name" | "uid">;
type Query = Pick<ListQuery, "resource" | "namespaces" | "search" | "labelSelector" | "health" | "sort" | "order">;

export interface Selection {
  objects: Named[];
  /** Why less is selected than was asked for. */
  shortfall: string;
  has: (row: Named) => boolean;
  toggle: (row: Named) => void;
  /** By the rows' indexes, in either order and with both ends. */
  addRange: (from: number, to: number) => void;
  remove: (uids: string[]) => void;
  clear: () => void;
}

interface Chosen {
  /** The list that it was made in. */
  scope: string;
  /** By UID, so that an object which takes a selected one's name is not selected. */
  rows: ReadonlyMap<string, Named>;
  shortfall: string;
}

const AT_THE_LIMIT = `At most ${MAX_DELETIONS} can be selected at once.`;

/** The selected objects of a list. Other filters clear it, so that it holds nothing which they hide. */
export function useSelection(query: Query, page: ListPage | undefined): Selection {
  const cluster = useClusterName();
  const { resource, namespaces, sort, order, ...filter } = query;
  const scope = JSON.stringify([cluster, resource, namespaces, filter]);
  const none: Chosen = { scope, rows: new Map(), shortfall: "" };
  const [stored, setChosen] = useState(none);
  if (stored.scope !== scope) setChosen(none);
  const chosen = stored.scope === scope ? stored : none;
  // An answer can arrive after the filters have changed.
  const change = (next: (now: Chosen) => Partial<Chosen>) =>
    setChosen((now) => (now.scope === scope ? { ...now, shortfall: "", ...next(now) } : now));

  const remove = (uids: string[]) =>
    change(({ rows }) => ({ rows: new Map([...rows].filter(([uid]) => !uids.includes(uid))) }));

  const add = (added: Named[]) =>
    change((now) => {
      const rows = new Map(now.rows);
      for (const { namespace, name, uid } of added) {
        if (rows.size === MAX_DELETIONS && !rows.has(uid)) return { rows, shortfall: AT_THE_LIMIT };
        rows.set(uid, { namespace, name, uid });
      }
      return { rows };
    });

  function addRange(from: number, to: number) {
    const offset = Math.min(from, to);
    // One past the limit, which is how `add` learns that it was reached.
    const limit = Math.min(Math.abs(to - from), MAX_DELETIONS) + 1;
    const start = offset - (page?.offset ?? 0);
    if (page && start >= 0 && start + limit <= page.rows.length) return add(page.rows.slice(start, start + limit));
    // The tab holds only the rows near those in view.
    const window = { namespace: namespaces?.join(), sort, order, offset: String(offset), limit: String(limit) };
    getJson<PrintedListPage>(`/api/v1/resources/${resource}`, { cluster, ...filter, ...window }).then(
      ({ rows }) => add(rows),
      (error: unknown) => change(() => ({ shortfall: `Those rows could not be selected: ${messageOf(error)}` })),
    );
  }

  // Only a list that is all here can tell that a selected object has left it.
  const whole = page?.synced && page.rows.length === page.total ? new Set(page.rows.map(({ uid }) => uid)) : undefined;
  return {
    objects: [...chosen.rows.values()].filter(({ uid }) => whole?.has(uid) ?? true),
    shortfall: chosen.shortfall,
    has: ({ uid }) => chosen.rows.has(uid),
    toggle: (row) => (chosen.rows.has(row.uid) ? remove([row.uid]) : add([row])),
    addRange,
    remove,
    clear: () => setChosen(none),
  };
}
