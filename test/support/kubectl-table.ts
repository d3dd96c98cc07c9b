import { expect } from "vitest";
import { parseDuration } from "../../src/model/duration.ts";
import type { Api } from "./api.ts";
import type { TestCluster } from "./cluster.ts";

/** kubectl pads every column to one width, so the header's positions cut each line. */
export async function kubectlTable(cluster: TestCluster, resource: string, namespace?: string) {
  const output = await cluster.kubectl(["get", resource, "-o", "wide", ...(namespace ? ["-n", namespace] : [])]);
  const [header = "", ...lines] = output.split("\n").filter(Boolean);
  const starts = [...header.matchAll(/(?<=^| {3})\S/g)].map((match) => match.index);
  const cut = (line: string) =>
    starts.map((start, index) =>
      Array.from(line)
        .slice(start, starts[index + 1])
        .join("")
        .trim(),
    );
  return { columns: cut(header), rows: lines.map(cut) };
}

const AGE = /^(\d+ \()?(\w+)( ago\))?$/;

/** An age moves on while kubectl runs, so kubectl's must lie between ours from before and from after. */
function liesBetween(cell: string, before: string, after: string) {
  const parts = [before, cell, after].map((text) => AGE.exec(text));
  const [low = NaN, value = NaN, high = NaN] = parts.map((match) => parseDuration(match?.[2] ?? ""));
  return new Set(parts.map((match) => match?.[1])).size === 1 && low <= value && value <= high;
}

/** Retries, since a live cluster can change between the two reads. Gives the number of rows that were compared. */
export async function expectSameAsKubectl(api: Api, cluster: TestCluster, resource: string, namespace?: string) {
  let compared = 0;
  const differences = async () => {
    const read = () => api.get(`resources/${resource}?wait=true&limit=5000&namespace=${namespace ?? ""}`);
    const before = await read();
    const theirs = await kubectlTable(cluster, resource, namespace);
    const after = await read();
    const nameColumn = Math.max(
      0,
      before.columns.findIndex((column) => column.format === "name"),
    );
    const cellsOf = (page, name: string) =>
      page.rows.find((row) => row.name === name)?.cells.map((cell) => cell.trim());
    const faults = theirs.rows.flatMap((cells) => {
      const [early, late] = [cellsOf(before, cells[nameColumn]!), cellsOf(after, cells[nameColumn]!)];
      const same = early && late && cells.every((cell, i) => cell === early[i] || liesBetween(cell, early[i], late[i]));
      return same ? [] : [{ resource, kubectl: cells, ours: early }];
    });
    const columns = before.columns.filter((column) => !column.extra).map((column) => column.name.toUpperCase());
    const sameShape =
      before.total === theirs.rows.length && (before.total === 0 || columns.join() === theirs.columns.join());
    compared = theirs.rows.length;
    return sameShape ? faults : [{ resource, kubectl: [compared, theirs.columns], ours: [before.total, columns] }];
  };
  await expect.poll(differences, { timeout: 15_000 }).toEqual([]);
  return compared;
}
