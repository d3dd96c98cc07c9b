import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { connect, type ConnectOptions } from "../../src/kube/connection/connect.ts";
import { loadKubeconfig } from "../../src/kube/kubeconfig/load.ts";
import { stringifyYaml } from "../../src/model/yaml/write.ts";
import { authority } from "./certificates.ts";

export const EXEC_V1 = "client.authentication.k8s.io/v1";
export const trusted = { "certificate-authority-data": btoa(authority.cert) };

/** A folder that lasts as long as the test. `write` takes text, or a value to write as YAML, and gives the path. */
export function scratchFolder() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "quarterdeck-kubeconfig-")));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  function write(name: string, content: unknown, mode = 0o600) {
    const path = join(dir, name);
    mkdirSync(dirname(path), { recursive: true });
    const raw = typeof content === "string" || content instanceof Uint8Array;
    writeFileSync(path, raw ? content : stringifyYaml(content), { mode });
    return path;
  }
  return { dir, write };
}

export interface Sections {
  name?: string;
  cluster?: object;
  user?: object;
  context?: object;
}

/** A kubeconfig with one cluster, one user and one context, all of the same name. */
export function kubeconfigOf({ name = "test", cluster, user = {}, context }: Sections = {}) {
  return {
    apiVersion: "v1",
    kind: "Config",
    "current-context": name,
    clusters: [{ name, cluster: { server: "https://127.0.0.1:6443", ...cluster } }],
    users: [{ name, user }],
    contexts: [{ name, context: { cluster: name, user: name, ...context } }],
  };
}

export async function clientFromFile(path: string, options: ConnectOptions & { env?: NodeJS.ProcessEnv } = {}) {
  const kubeconfig = await loadKubeconfig({ path, env: options.env ?? {} });
  const client = connect(kubeconfig.resolve(), { onPluginStderr: () => {}, ...options });
  onTestFinished(() => client.close());
  return client;
}

export function clientFor(sections: Sections, options?: Parameters<typeof clientFromFile>[1]) {
  return clientFromFile(scratchFolder().write("config", kubeconfigOf(sections)), options);
}

/** An exec plugin from a shell script, in which `$RUN` counts from 1 and `issue FIELDS` prints a credential. */
export function shellPlugin(script: string, fields: object = {}) {
  const { dir, write } = scratchFolder();
  const lines = [
    "#!/bin/sh",
    `cd "${dir}"`,
    '{ printf %s "$KUBERNETES_EXEC_INFO" | tr -d "\\n"; echo; } >> runs',
    "RUN=$(($(wc -l < runs)))",
    `issue() { printf '{"apiVersion": "%s", "kind": "ExecCredential", "status": {%s}}' "\${VERSION:-${EXEC_V1}}" "$1"; }`,
    script,
  ];
  const command = write("plugin", `${lines.join("\n")}\n`, 0o700);
  const log = join(dir, "runs");
  return {
    dir,
    write,
    user: { exec: { apiVersion: EXEC_V1, command, interactiveMode: "Never", ...fields } },
    /** What each run was told. */
    runs: () =>
      (existsSync(log) ? readFileSync(log, "utf8").split("\n").slice(0, -1) : []).map((run) => JSON.parse(run)),
  };
}

export function failureOf(work: Promise<unknown>) {
  return work.then(
    () => Promise.reject(new Error("Expected a failure.")),
    (error) => error,
  );
}
