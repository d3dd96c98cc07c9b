import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createCgroup } from "../../../src/sandbox/real-node/cgroups.ts";

/** A machine has only one of the two layouts, so both are laid out as plain files. */
function mountPointWith(files: Record<string, string>) {
  const root = mkdtempSync(join(tmpdir(), "quarterdeck-cgroups-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
}

test("on v2, only the controllers that the kubelet lacks are delegated", () => {
  const root = mountPointWith({
    "cgroup.controllers": "cpuset cpu io memory pids\n",
    "cgroup.subtree_control": "memory pids\n",
  });

  createCgroup("box", root);

  expect(readFileSync(join(root, "cgroup.subtree_control"), "utf8")).toBe("+cpu +cpuset");
  expect(existsSync(join(root, "box"))).toBe(true);
});

test("on v1, each hierarchy gets the cgroup once, and the cpuset its parent's processors", () => {
  const root = mountPointWith({
    "cpu,cpuacct/cgroup.procs": "",
    "cpuset/cgroup.procs": "",
    "cpuset/cpuset.cpus": "0-3",
  });
  symlinkSync("cpu,cpuacct", join(root, "cpu"));

  createCgroup("box", root);

  expect(existsSync(join(root, "cpu/box"))).toBe(true);
  expect(readFileSync(join(root, "cpuset/box/cpuset.cpus"), "utf8")).toBe("0-3");
});
