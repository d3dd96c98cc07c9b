import { spawn } from "node:child_process";
import { once } from "node:events";
import net from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { peerUid } from "../../src/http/peer-user.ts";
import { listen } from "../support/loopback.ts";

test.skipIf(process.platform !== "linux")("the user at the other end of a loopback connection is found", async () => {
  const server = net.createServer();
  const { port } = await listen(server, "tcp");
  const uid = process.getuid!() || 65_534;
  const client = spawn("bash", ["-c", `exec 3<>/dev/tcp/127.0.0.1/${port}; read`], { uid, cwd: "/" });
  onTestFinished(() => void client.kill());
  const [socket] = await once(server, "connection");
  expect(await peerUid(socket)).toBe(uid);
});
