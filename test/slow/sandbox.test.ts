import { execFile, spawn } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { startSandbox } from "../../src/sandbox/sandbox.ts";
import { ownCluster, type OwnCluster } from "../support/cluster.ts";
import { isLinux, isRoot, NO_TRACES, spawnSandbox, tracesOf } from "../support/sandbox-process.ts";

function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "qd-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

async function expectRestartToKeepData(cluster: OwnCluster) {
  const namespace = await cluster.newNamespace("kept");
  await cluster.stopApiServer();
  await expect(cluster.kubectl(["get", "namespaces"])).rejects.toThrow("refused");
  await cluster.startApiServer();
  expect(await cluster.kubectl(["get", "namespaces"])).toContain(namespace);
}

test("sandboxes run side by side, each with its own data and credentials", async () => {
  const [first, second] = await Promise.all([ownCluster(), ownCluster()]);
  onTestFinished(first.stop);
  onTestFinished(second.stop);

  await expectRestartToKeepData(first);

  expect(await second.kubectl(["get", "namespaces"])).not.toContain("kept");
  expect(second.tokens.admin).not.toBe(first.tokens.admin);
});

test("a start that is cancelled leaves nothing", async () => {
  const folder = temporaryFolder();
  vi.stubEnv("TMPDIR", folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  const cancel = new AbortController();
  const onProgress = (message: string) => message.includes("scheduler") && cancel.abort(new Error("enough"));

  await expect(startSandbox({ onProgress, signal: cancel.signal })).rejects.toThrow("enough");

  expect(readdirSync(folder)).toEqual([]);
  expect(tracesOf(folder).processes).toEqual([]);
});

test.each([
  { command: ["no-such-program"], exitCode: 127 },
  { command: ["sh", "-c", "kill -s KILL $$"], exitCode: 137 },
])("$command ends the sandbox with $exitCode, as it would a shell", async ({ command, exitCode }) => {
  expect(await spawnSandbox(["--bare", "--", ...command]).exitCode).toBe(exitCode);
});

describe.skipIf(!isLinux || !isRoot)("as root on Linux", () => {
  test("a simulated node stands in for one that cannot start, and the reason is given", async () => {
    const folder = temporaryFolder();
    writeFileSync(join(folder, "containerd"), "#!/bin/sh\necho 'no snapshotter' >&2; exit 3\n", { mode: 0o755 });
    const env = { ...process.env, PATH: `${folder}:${process.env.PATH}` };

    const sandbox = spawnSandbox(["--", "kubectl", "get", "nodes", "--show-labels"], { env });

    expect(await sandbox.exitCode).toBe(0);
    expect(sandbox.output.stdout).toMatch(/Ready.*quarterdeck.dev\/simulated=true/);
    expect(sandbox.output.stderr).toMatch(/simulated\. containerd stopped \(exit code 3\).*no snapshotter/s);
  });

  describe("a real node", () => {
    const hostState = () => ({
      interfaces: Object.keys(networkInterfaces()),
      mounts: readFileSync("/proc/self/mountinfo", "utf8"),
      settings: ["vm/overcommit_memory", "kernel/panic", "kernel/panic_on_oops", "net/ipv4/ip_forward"].map((name) =>
        readFileSync(`/proc/sys/${name}`, "utf8"),
      ),
    });
    let before: ReturnType<typeof hostState>;
    let cluster: OwnCluster;
    const inside = (...command: string[]) => {
      const [program, ...args] = cluster.sandbox.inNetwork(command);
      return [program, args] as const;
    };

    beforeAll(async () => {
      before = hostState();
      cluster = await ownCluster({ node: "auto", demo: true });
      await cluster.kubectl(["wait", "-n", "demo", "deployment/web", "--for=condition=Available", "--timeout=90s"]);
    });
    afterAll(() => cluster?.stop());

    test("leaves the host's network, mounts and kernel settings alone", () => {
      expect(cluster.sandbox.node.kind).toBe("real");
      expect(hostState()).toEqual(before);
    });

    test("has no open door: etcd has no port, and the kubelet wants credentials", async () => {
      const { stdout: sockets } = await promisify(execFile)(...inside("ss", "--listening", "--tcp", "--processes"));
      expect(sockets).not.toContain("etcd");
      expect(sockets.match(/"kubelet"/g)).toHaveLength(1);

      const script = 'fetch("https://10.200.0.1:10250/pods").then((response) => console.log(`${response.status}`))';
      const env = { NODE_EXTRA_CA_CERTS: cluster.caFile };
      expect((await promisify(execFile)(...inside(process.execPath, "-e", script), { env })).stdout).toBe("401\n");
    });

    test("lets pods reach a server on its address", async () => {
      const script =
        'require("node:http").createServer((_, response) => response.end("hi")).listen(5000, "10.200.0.1")';
      const server = spawn(...inside(process.execPath, "-e", script));
      onTestFinished(() => void server.kill());
      await expect
        .poll(() => cluster.kubectl(["exec", "-n", "demo", "deployment/web", "--", "wget", "-qO-", "10.200.0.1:5000"]))
        .toBe("hi");
    });

    test("forwards a pod's port to the host", async () => {
      const args = ["--kubeconfig", cluster.kubeconfig, "port-forward", "-n", "demo", "service/web", ":80"];
      const forward = spawn(cluster.kubectlPath, args);
      onTestFinished(() => void forward.kill());
      let output = "";
      forward.stdout.on("data", (text) => (output += text));
      const [address] = await vi.waitUntil(() => /127\.0\.0\.1:\d+/.exec(output), { timeout: 30_000 });
      expect(await (await fetch(`http://${address}`)).text()).toContain("Hello from");
    });

    test("outlives a restart of the API server", async () => {
      await expectRestartToKeepData(cluster);
      await expect.poll(() => cluster.kubectl(["logs", "-n", "demo", "deployment/web"])).toContain("listening");
    });

    test("is gone when stop resolves", async () => {
      await cluster.stop();
      expect(tracesOf(cluster.dir)).toEqual(NO_TRACES);
    });
  });
});
