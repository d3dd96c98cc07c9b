import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../model/errors.ts";

/** The kubelet refuses a cgroup v2 root that lacks any of these while the kernel has it. */
const KUBELET_CONTROLLERS = ["cpu", "cpuset", "memory", "hugetlb", "pids"];

/** Creates the cgroup under which the kubelet puts its pods. */
export function createCgroup(name: string, mountPoint = "/sys/fs/cgroup"): void {
  try {
    if (existsSync(join(mountPoint, "cgroup.controllers"))) createUnified(name, mountPoint);
    else createInEachHierarchy(name, mountPoint);
  } catch (error) {
    throw new Error(`A real node needs a cgroup of its own under ${mountPoint}: ${messageOf(error)}`, { cause: error });
  }
}

function createUnified(name: string, root: string): void {
  const read = (file: string) => readFileSync(join(root, file), "utf8").split(/\s+/);
  const available = read("cgroup.controllers");
  const delegated = read("cgroup.subtree_control");
  const wanted = KUBELET_CONTROLLERS.filter((each) => available.includes(each) && !delegated.includes(each));
  if (wanted.length > 0)
    writeFileSync(join(root, "cgroup.subtree_control"), wanted.map((each) => `+${each}`).join(" "));
  mkdirSync(join(root, name));
}

function createInEachHierarchy(name: string, mountPoint: string): void {
  // Links such as cpu -> cpu,cpuacct are not directories, so each hierarchy comes once.
  for (const entry of readdirSync(mountPoint, { withFileTypes: true })) {
    const hierarchy = join(mountPoint, entry.name);
    if (!entry.isDirectory() || !existsSync(join(hierarchy, "cgroup.procs"))) continue;
    mkdirSync(join(hierarchy, name));
    // A new cpuset is empty, and nothing can run in it.
    for (const file of ["cpuset.cpus", "cpuset.mems"].filter((each) => existsSync(join(hierarchy, each)))) {
      writeFileSync(join(hierarchy, name, file), readFileSync(join(hierarchy, file)));
    }
  }
}
