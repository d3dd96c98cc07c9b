import { expect, onTestFinished, test } from "vitest";
import { sharedCluster } from "../../support/cluster.ts";
import { NO_TRACES, spawnSandbox, tracesOf } from "../../support/sandbox-process.ts";

function run(flags: string[], script: string) {
  const sandbox = spawnSandbox([...flags, "--", "sh", "-c", `echo KUBECONFIG=$KUBECONFIG; ${script}`]);
  onTestFinished(async () => {
    await sandbox.stop();
  });
  return sandbox;
}

test("COMMAND gets the cluster and our signals, and its exit code is ours", async () => {
  const sandbox = run(
    ["--bare"],
    "trap 'exit 42' TERM; kubectl get namespace default -o name; while :; do sleep 0.1; done",
  );
  await sandbox.printed(/namespace\/default/);
  const dir = await sandbox.folder();

  sandbox.child.kill("SIGTERM");

  expect(await sandbox.exitCode).toBe(42);
  expect(sandbox.output.stdout).toBe(`KUBECONFIG=${dir}/admin.kubeconfig\nnamespace/default\n`);
  await expect.poll(() => tracesOf(dir)).toEqual(NO_TRACES);
});

test("a SIGKILL leaves no process, folder or cgroup", { timeout: 120_000 }, async () => {
  const pod = "kubectl run idle --image=localhost/busybox:1 -- httpd -f";
  const sandbox = run([], `${pod} && kubectl wait pod/idle --for=condition=Ready --timeout=90s && exec sleep 600`);
  await sandbox.printed(/condition met/);
  const dir = await sandbox.folder();
  if (sharedCluster().realNode) {
    const { processes, cgroups } = tracesOf(dir);
    expect(processes).toEqual(expect.arrayContaining(["etcd", "kube-apiserver", "containerd", "kubelet", "httpd"]));
    expect(cgroups).not.toEqual([]);
  }

  sandbox.child.kill("SIGKILL");

  await expect.poll(() => tracesOf(dir)).toEqual(NO_TRACES);
});
