// Real pods to run shells in and forward to, and a terminal's socket as a tab holds it.
import { once } from "node:events";
import { expect, onTestFinished } from "vitest";
import WebSocket from "ws";
import { LIVE_PROTOCOL, SECRET_PROTOCOL_PREFIX } from "../../src/contract/socket.ts";
import type { TestCluster } from "./cluster.ts";
import { IMAGE, object } from "./objects.ts";

/** Serves its own name, and the files under /tmp, on the port `web`. */
export function webContainer(port = 8080) {
  const script = `hostname > /tmp/index.html; exec httpd -f -p ${port} -h /tmp`;
  const ports = [{ name: "web", containerPort: port }];
  const readinessProbe = { tcpSocket: { port }, periodSeconds: 1, timeoutSeconds: 10 };
  return { name: "main", image: IMAGE, command: ["sh", "-c", script], ports, readinessProbe };
}

export function webPod(namespace: string, name: string, { port = 8080, labels = {} } = {}) {
  const spec = { containers: [webContainer(port)], terminationGracePeriodSeconds: 0 };
  return object("v1", "Pod", { namespace, name, labels }, { spec });
}

/** `main` is a web server; `bare` has nothing but `sleep`; `fancy` has a bash, which is busybox's sh under that name. */
export function shellsPod(namespace: string, name: string) {
  const install = [
    "cp /bin/busybox /tools/sleep",
    String.raw`printf '#!/bin/sh\nexec sh "$@"\n' > /tools/bash`,
    "chmod +x /tools/bash",
  ].join(" && ");
  const tools = { name: "tools", mountPath: "/tools" };
  const sleeper = { image: IMAGE, command: ["/tools/sleep", "3600"] };
  const spec = {
    terminationGracePeriodSeconds: 0,
    volumes: ["tools", "nothing"].map((volume) => ({ name: volume, emptyDir: {} })),
    initContainers: [{ name: "install", image: IMAGE, command: ["sh", "-c", install], volumeMounts: [tools] }],
    containers: [
      webContainer(),
      { ...sleeper, name: "bare", volumeMounts: [tools, { name: "nothing", mountPath: "/bin" }] },
      { ...sleeper, name: "fancy", volumeMounts: [tools], env: [{ name: "PATH", value: "/bin:/tools" }] },
    ],
  };
  return object("v1", "Pod", { namespace, name }, { spec });
}

export async function startPods(cluster: TestCluster, namespace: string, ...pods: { metadata: object }[]) {
  await cluster.apply(...pods);
  const names = pods.map(({ metadata }) => `pod/${(metadata as { name: string }).name}`);
  await cluster.kubectl(["wait", "-n", namespace, "--for=condition=Ready", "--timeout=150s", ...names]);
}

export const removePods = (cluster: TestCluster, namespace: string) =>
  cluster.kubectl(["delete", "pods", "--all", "-n", namespace, "--wait=false"]);

export const postJson = (body: object) => ({
  method: "POST",
  headers: { "content-type": "application/json" },
  body: JSON.stringify(body),
});

/** Rejects if the upgrade is refused. */
export async function openShell(
  { base, token }: { base: string; token: string },
  { name, ...query }: { name: string; namespace: string; container?: string },
  { origin = new URL(base).origin, ack = true } = {},
) {
  const url = `${base.replace("http", "ws")}/api/v1/resources/pods/${name}/shell?${new URLSearchParams(query).toString()}`;
  const protocols = [LIVE_PROTOCOL, SECRET_PROTOCOL_PREFIX + Buffer.from(token).toString("base64url")];
  const socket = new WebSocket(url, protocols, { origin });
  onTestFinished(() => socket.terminate());
  const shell = {
    socket,
    ack,
    output: "",
    takenBytes: 0,
    name: undefined as string | undefined,
    end: undefined as ReturnType<typeof JSON.parse>,
    send: (message: object) => socket.send(JSON.stringify(message)),
    type: (text: string) => socket.send(Buffer.from(text)),
    shows: (text: string) => expect.poll(() => shell.output.slice(-2000)).toContain(text),
    async prompt() {
      await expect.poll(() => shell.end ?? shell.output).toMatch(/[#$] /);
      return shell;
    },
    async ended() {
      await expect.poll(() => shell.end).toBeDefined();
      return shell.end;
    },
  };
  socket.on("message", (data: Buffer, isBinary) => {
    if (isBinary) {
      shell.output += data.toString("latin1");
      if (shell.ack) shell.send({ type: "ack", bytes: data.length });
      return;
    }
    const message = JSON.parse(data.toString());
    if (message.type === "started") shell.name = message.shell;
    if (message.type === "ack") shell.takenBytes += message.bytes;
    if (message.type === "exit" || message.type === "error") shell.end = message;
  });
  await once(socket, "open");
  return shell;
}
