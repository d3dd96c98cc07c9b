import { chmodSync, copyFileSync, cpSync, existsSync, linkSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { BARE_PROGRAMS, CONTROLLER_PROGRAMS } from "../../../src/sandbox/programs/catalog.ts";
import { locatePrograms } from "../../../src/sandbox/programs/locate.ts";
import { commandPath, describeCluster, type TestCluster } from "../../support/cluster.ts";
import { isRoot, spawnSandbox } from "../../support/sandbox-process.ts";

const NOBODY = 65534;

let home: string;
let sandbox: ReturnType<typeof spawnSandbox>;
let cluster: TestCluster;

// A cache that root wrote in the sandbox's folder would be one that its owner cannot remove.
const demo = (...args: string[]) => cluster.kubectl([`--cache-dir=${home}/cache`, "--namespace=demo", ...args]);
const eventsOf = (pod: string) => demo("get", "events", `--field-selector=involvedObject.name=${pod}`);

/** Root's home, and whatever is in it, may be closed to other users. */
function share(file: string, name: string) {
  try {
    linkSync(realpathSync(file), join(home, name));
  } catch {
    copyFileSync(file, join(home, name));
  }
}

beforeAll(async () => {
  home = mkdtempSync("/tmp/quarterdeck-user-");
  chmodSync(home, 0o755);
  const names = [...BARE_PROGRAMS, ...CONTROLLER_PROGRAMS];
  const programs = await locatePrograms(names, { env: process.env, onProgress() {} });
  for (const name of names) share(programs(name), name);
  if (isRoot) share(process.execPath, "node");
  cpSync(dirname(commandPath), join(home, "dist"), { recursive: true });

  const env = { PATH: "/usr/bin:/bin", HOME: home, KUBEBUILDER_ASSETS: home };
  const launcher = [isRoot ? join(home, "node") : process.execPath, join(home, "dist", "quarterdeck.js")];
  sandbox = spawnSandbox(["--demo"], { cwd: home, env, ...(isRoot && { uid: NOBODY, gid: NOBODY }) }, launcher);
  cluster = describeCluster(await sandbox.folder());
});

afterAll(async () => {
  await sandbox?.stop();
  rmSync(home, { recursive: true, force: true });
});

test("the node is simulated, labelled so, and the user is told why", async () => {
  expect(sandbox.output.stdout).toMatch(/node is simulated.*A real node needs (root|Linux)/);
  expect(await demo("get", "nodes", "--selector=quarterdeck.dev/simulated=true")).toMatch(/sandbox +Ready/);
  expect(await demo("get", "leases", "--namespace=kube-node-lease")).toMatch(/sandbox +sandbox/);
});

test("the workloads become ready, and the Service gets its pods' addresses", async () => {
  await expect
    .poll(() => demo("get", "deployments,statefulsets,daemonsets"))
    .toMatch(/web +2\/2.*cache +1\/1.*node-agent +1 +1 +1 +1 +1/s);
  await expect.poll(() => demo("get", "endpointslices")).toMatch(/web-\w+ +IPv4 +8080 +10\.244\.[\d.]+,10\.244\./);
  await expect.poll(() => eventsOf("cache-0")).toMatch(/Normal +Started/);
});

test("the CronJob's work completes", async () => {
  await demo("create", "job", "report-now", "--from=cronjob/report");
  await expect.poll(() => demo("get", "job/report-now")).toMatch(/Complete +1\/1/);
});

test("a pod waits for its ConfigMap, and starts once that exists", async () => {
  await expect.poll(() => demo("get", "pod/mailer")).toContain("CreateContainerConfigError");
  await expect.poll(() => eventsOf("mailer")).toMatch(/Warning +Failed .*configmap "mailer-config" not found/);
  await demo("create", "configmap", "mailer-config");
  await expect.poll(() => demo("get", "pod/mailer")).toMatch(/1\/1 +Running/);
});

test("a deleted pod goes, and its successor waits for a Secret that is gone", async () => {
  await demo("delete", "secret/web-session");
  await demo("delete", "pods", "--selector=app=web", "--timeout=30s");
  await expect.poll(() => demo("get", "events")).toContain('secret "web-session" not found');
});

test("a pod crash-loops, with ever more restarts", async () => {
  await expect.poll(() => demo("get", "pod/payments")).toMatch(/CrashLoopBackOff +[2-9] /);
  expect(await eventsOf("payments")).toMatch(/Warning +BackOff/);
  const lastWords = "-o=jsonpath={.status.containerStatuses[0].lastState.terminated.message}";
  expect(await demo("get", "pod/payments", lastWords)).toMatch(/^FATAL/);
});

test("an interrupt ends it cleanly", async () => {
  sandbox.child.kill("SIGINT");
  expect(await sandbox.exitCode).toBe(0);
  expect(existsSync(cluster.dir)).toBe(false);
});
