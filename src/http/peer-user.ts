import { readFile } from "node:fs/promises";
import type { Socket } from "node:net";

/** The user ID that owns the other end of a loopback connection. Undefined where the system does not say: all but Linux. */
export async function peerUid({
  localPort = 0,
  remotePort = 0,
}: Pick<Socket, "localPort" | "remotePort">): Promise<number | undefined> {
  const tables = await Promise.all(
    ["tcp", "tcp6"].map((name) => readFile(`/proc/net/${name}`, "utf8").catch(() => "")),
  );
  const portOf = (address = "") => parseInt(address.split(":")[1] ?? "", 16);
  const ESTABLISHED = "01";
  const entry = tables
    .flatMap((table) => table.split("\n"))
    .map((line) => line.trim().split(/\s+/))
    .find(([, from, to, state]) => portOf(from) === remotePort && portOf(to) === localPort && state === ESTABLISHED);
  return entry && Number(entry[7]);
}
