import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { BARE_PROGRAMS, INSTALLED_PROGRAMS } from "../../../src/sandbox/programs/catalog.ts";
import { locatePrograms } from "../../../src/sandbox/programs/locate.ts";

let home: string;
let releases: Server;
let env: Record<string, string>;
let requests: string[];
let tampered: string | undefined;

const sha256 = (content: string | Buffer) => createHash("sha256").update(content).digest("hex");
const script = (name: string) => `#!/bin/sh\necho ${name}\n`;
const cached = () => readdirSync(join(home, ".cache", "quarterdeck"));
const locate = (onProgress: (message: string) => void = () => {}) => locatePrograms(BARE_PROGRAMS, { env, onProgress });

function folderWith(name: string, programs: Record<string, string>) {
  const folder = join(home, name);
  mkdirSync(folder, { recursive: true });
  for (const [file, content] of Object.entries(programs)) writeFileSync(join(folder, file), content, { mode: 0o755 });
  return folder;
}

function etcdRelease(path: string) {
  const name = `etcd-${/v[\d.]+/.exec(path)![0]}-linux-${process.arch === "x64" ? "amd64" : process.arch}`;
  if (!readdirSync(home).includes(name)) folderWith(name, { etcd: script("etcd") });
  return { name: `${name}.tar.gz`, archive: execFileSync("tar", ["-czf", "-", "-C", home, name]) };
}

function releaseFile(path: string): string | Buffer {
  const name = basename(path);
  if (name === tampered) return "something else";
  if (name.endsWith(".sha256")) return sha256(script(basename(name, ".sha256")));
  if (name.endsWith(".tar.gz")) return etcdRelease(path).archive;
  if (name !== "SHA256SUMS") return script(name);
  const etcd = etcdRelease(path);
  return `${sha256("other")}  etcd-for-another-system.zip\n${sha256(etcd.archive)}  ${etcd.name}\n`;
}

beforeEach(async () => {
  home = mkdtempSync(join(tmpdir(), "quarterdeck-programs-"));
  requests = [];
  tampered = undefined;
  // Like the real hosts, it redirects to where the files are.
  releases = createServer(({ url = "" }, response) => {
    requests.push(url);
    if (url.startsWith("/files/")) response.end(releaseFile(url));
    else response.writeHead(302, { location: `/files${url}` }).end();
  }).listen(0, "127.0.0.1");
  await once(releases, "listening");
  const { port } = releases.address() as AddressInfo;
  env = { HOME: home, PATH: folderWith("bin", {}), QUARTERDECK_RELEASES_URL: `http://127.0.0.1:${port}` };
});

afterEach(() => {
  releases.close();
  rmSync(home, { recursive: true });
});

test("the user's own programs are used, those of KUBEBUILDER_ASSETS first", async () => {
  env.KUBEBUILDER_ASSETS = folderWith("assets", { etcd: "", "kube-apiserver": "" });
  folderWith("bin", { etcd: "", kubectl: "" });

  const programs = await locate();

  expect(programs("etcd")).toBe(join(home, "assets", "etcd"));
  expect(programs("kubectl")).toBe(join(home, "bin", "kubectl"));
  expect(requests).toEqual([]);
});

test("conda-forge comes next, and is the only channel", async () => {
  const micromamba = `#!/bin/sh
    echo "$@" >"$HOME/arguments"
    while [ "$1" != --prefix ]; do shift; done
    /bin/mkdir "$2" && /bin/cp -R "$HOME/package" "$2/bin"`;
  folderWith("package", Object.fromEntries(INSTALLED_PROGRAMS.map((name) => [name, script(name)])));
  folderWith("bin", { micromamba, kubectl: script("of another version") });

  const programs = await locate();

  expect(readFileSync(join(home, "arguments"), "utf8")).toContain("--override-channels --channel conda-forge etcd");
  expect(execFileSync(programs("kubectl")).toString()).toBe("kubectl\n");
  expect(requests).toEqual([]);
});

test("with no source, it says what is missing and what to install", { timeout: 5000 }, async () => {
  folderWith("bin", { kubectl: "" });
  await once(releases.close(), "close");

  await expect(locate()).rejects.toThrow(/needs etcd, kube-apiserver, and.*Install micromamba.*KUBEBUILDER_ASSETS/s);
});

describe.skipIf(process.platform !== "linux")("the projects' own releases (Linux only)", () => {
  test("are downloaded once, with progress", async () => {
    const messages: string[] = [];
    const programs = await locate((message) => messages.push(message));
    expect(BARE_PROGRAMS.map((name) => execFileSync(programs(name)).toString().trim())).toEqual(BARE_PROGRAMS);
    expect(messages).toContain("Downloading kube-apiserver (1 of 6)");

    requests = [];
    await locate();
    expect(requests).toEqual([]);
  });

  test("are installed whole by two at once", async () => {
    const [first, second] = await Promise.all([locate(), locate()]);

    expect(first("etcd")).toBe(second("etcd"));
    expect(execFileSync(first("etcd")).toString()).toBe("etcd\n");
    expect(cached()).toHaveLength(1);
  });

  test.each([
    ["kube-scheduler", /kube-scheduler was refused: its SHA-256 checksum/],
    ["SHA256SUMS", /holds no checksum for etcd/],
  ])("are refused, and nothing is kept, when %s is not what was published", async (file, message) => {
    tampered = file;

    await expect(locate()).rejects.toThrow(message);
    expect(cached()).toEqual([]);
  });

  test("are tried when conda fails, whose reason is kept", async () => {
    folderWith("bin", { conda: "#!/bin/sh\necho 'nothing provides etcd' >&2; exit 1" });
    tampered = "kubectl";

    await expect(locate()).rejects.toThrow(/conda failed.*nothing provides etcd.*kubectl was refused/s);
  });
});
