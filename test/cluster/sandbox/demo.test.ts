import { statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { sharedCluster } from "../../support/cluster.ts";

const cluster = sharedCluster();
const demo = (...args: string[]) => cluster.kubectl(["--namespace", "demo", ...args]);
const waitUntilAvailable = () => demo("wait", "deployment/web", "--for=condition=Available", "--timeout=50s");

test("the custom resource has printer columns and conditions", async () => {
  expect(await demo("get", "backups")).toMatch(/LAST BACKUP.*\ncache-nightly +statefulset\/cache +True +\d+h/);
});

test("the folder is private", () => {
  expect(statSync(cluster.dir).mode & 0o777).toBe(0o700);
});

test("ordinary users are known, by certificate or by token, and have no rights", async () => {
  const asCarol = ["--kubeconfig", cluster.kubeconfigFor("carol@example.com")];
  const asAlice = ["--kubeconfig=/dev/null", `--server=${cluster.server}`, `--certificate-authority=${cluster.caFile}`];
  await expect(demo(...asCarol, "get", "pods")).rejects.toThrow('User "carol@example.com" cannot list');
  await expect(demo(...asAlice, `--token=${cluster.tokens.alice}`, "get", "pods")).rejects.toThrow(
    'User "alice" cannot list',
  );
});

describe.skipIf(!cluster.realNode)("on a real node (needs root on Linux)", () => {
  test("the web pods serve HTTP, and log in colour", async () => {
    await waitUntilAvailable();
    expect(await demo("exec", "deployment/web", "--", "wget", "-qO-", "127.0.0.1:8080")).toContain("Hello from");
    await expect.poll(() => demo("logs", "deployment/web")).toContain("\u001b[32mINFO");
  });

  test("the StatefulSet and the DaemonSet run", async () => {
    await expect.poll(() => demo("logs", "cache-0")).toContain("snapshot saved");
    await expect.poll(() => demo("logs", "daemonset/node-agent")).toMatch(/load \d/);
  });

  test("the broken pods tell why", async () => {
    await expect.poll(() => demo("logs", "payments", "--tail=1")).toMatch(/^FATAL: cannot connect/);
    await expect
      .poll(() => demo("get", "pod/mailer", "-o=jsonpath={.status.containerStatuses[0].state.waiting.message}"))
      .toBe('configmap "mailer-config" not found');
  });

  test("the kubelet's metrics come through the API server", async () => {
    await expect
      .poll(() => cluster.kubectl(["get", "--raw", "/api/v1/nodes/sandbox/proxy/metrics/resource"]))
      .toMatch(/container_memory_working_set_bytes\{container="web"/);
  });
});
