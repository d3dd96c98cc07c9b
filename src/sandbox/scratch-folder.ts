import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, realpath } from "node:fs/promises";
import type { Writable } from "node:stream";

/** A private folder that is removed when this process ends, however it ends. */
export interface ScratchFolder {
  path: string;
  /** A program that inherits this keeps the folder in place for as long as it lives. */
  hold: Writable;
  remove(): Promise<void>;
}

/**
 * Waits for the end of its input, which the kernel delivers even after a SIGKILL, then removes the folder ($1) and the
 * cgroups that share its name. A cgroup stays busy for a moment after its last process is killed.
 */
const JANITOR = `
trap '' HUP INT TERM
read _
rm -rf "$1"
for cgroup in /sys/fs/cgroup/"\${1##*/}" /sys/fs/cgroup/*/"\${1##*/}"; do
  tries=0
  while [ -d "$cgroup" ] && [ $tries -lt 100 ]; do
    find "$cgroup" -depth -type d -exec rmdir {} + || sleep 0.1
    tries=$((tries + 1))
  done
done
`;

/** The system's own tools, whatever the user's PATH holds. */
export const SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

/** `prefix` is a path, to which random characters are added. The folder's mode is 0700. */
export async function createScratchFolder(prefix: string): Promise<ScratchFolder> {
  const path = await realpath(await mkdtemp(prefix));
  const janitor = spawn("/bin/sh", ["-c", JANITOR, "janitor", path], {
    cwd: "/",
    env: { PATH: `${SYSTEM_PATH}:${process.env.PATH ?? ""}` },
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  });
  await once(janitor, "spawn");
  const done = once(janitor, "exit");
  return {
    path,
    hold: janitor.stdin,
    async remove() {
      // end() would shut the socket down for every holder.
      janitor.stdin.destroy();
      await done;
    },
  };
}
