import { createHash } from "node:crypto";
import { createWriteStream } from "node:fs";
import { chmod, mkdir, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { EnvHttpProxyAgent, interceptors, request, type Dispatcher } from "undici";
import { messageOf } from "../../model/errors.ts";
import { withHeartbeat, type Progress } from "../progress.ts";
import { runTool } from "../run-tool.ts";
import { INSTALLED_PROGRAMS, KUBERNETES_VERSION } from "./catalog.ts";

const ETCD_VERSION = "3.6.4";
const ARCHITECTURES: Record<string, string> = { x64: "amd64", arm64: "arm64", ppc64: "ppc64le", s390x: "s390x" };

interface Download {
  url: string;
  checksumUrl: string;
  file: string;
}

/** Creates `prefix`, with the programs in its `bin`, from the release files of Kubernetes and etcd for Linux. */
export async function installFromReleases(
  prefix: string,
  options: Progress & { env: NodeJS.ProcessEnv },
): Promise<void> {
  const architecture = ARCHITECTURES[process.arch];
  if (!architecture) throw new Error(`Kubernetes has no release for ${process.arch}.`);
  const { env } = options;
  const mirror = env.QUARTERDECK_RELEASES_URL?.replace(/\/$/, "");
  const kubernetes = `${mirror || "https://dl.k8s.io"}/release/v${KUBERNETES_VERSION}/bin/linux/${architecture}`;
  const etcd = `${mirror || "https://github.com"}/etcd-io/etcd/releases/download/v${ETCD_VERSION}`;
  const etcdFolder = `etcd-v${ETCD_VERSION}-linux-${architecture}`;
  const bin = join(prefix, "bin");
  const archive = join(prefix, `${etcdFolder}.tar.gz`);
  const downloads: Download[] = [
    ...INSTALLED_PROGRAMS.filter((name) => name !== "etcd").map((name) => ({
      url: `${kubernetes}/${name}`,
      checksumUrl: `${kubernetes}/${name}.sha256`,
      file: join(bin, name),
    })),
    { url: `${etcd}/${basename(archive)}`, checksumUrl: `${etcd}/SHA256SUMS`, file: archive },
  ];

  await mkdir(bin, { recursive: true });
  const agent = new EnvHttpProxyAgent({
    httpProxy: env.http_proxy ?? env.HTTP_PROXY ?? "",
    httpsProxy: env.https_proxy ?? env.HTTPS_PROXY ?? "",
    noProxy: env.no_proxy ?? env.NO_PROXY ?? "",
    connectTimeout: 5000,
    headersTimeout: 10_000,
    bodyTimeout: 60_000,
  });
  const dispatcher = agent.compose(interceptors.redirect({ maxRedirections: 5 }));
  try {
    for (const [index, download] of downloads.entries()) {
      const message = `Downloading ${basename(download.file)} (${index + 1} of ${downloads.length})`;
      await withHeartbeat(options, message, () => downloadVerified(download, dispatcher, options.signal));
    }
  } finally {
    await agent.destroy();
  }
  await runTool(["tar", "-xzf", archive, "-C", bin, "--no-same-owner", "--strip-components=1", `${etcdFolder}/etcd`]);
  await rm(archive);
  await Promise.all(INSTALLED_PROGRAMS.map((name) => chmod(join(bin, name), 0o755)));
}

async function downloadVerified(download: Download, dispatcher: Dispatcher, signal?: AbortSignal): Promise<void> {
  async function get(url: string) {
    const response = await request(url, { dispatcher, signal }).catch((error: unknown) => {
      throw new Error(`${url} could not be reached: ${messageOf(error)}`, { cause: error });
    });
    if (response.statusCode === 200) return response.body;
    await response.body.dump();
    throw new Error(`${url} answered ${response.statusCode}.`);
  }

  const name = basename(download.file);
  const expected = checksumOf(name, await (await get(download.checksumUrl)).text());
  if (!expected) throw new Error(`${download.checksumUrl} holds no checksum for ${name}.`);
  const hash = createHash("sha256");
  await pipeline(
    await get(download.url),
    async function* (chunks: AsyncIterable<Buffer>) {
      for await (const chunk of chunks) {
        hash.update(chunk);
        yield chunk;
      }
    },
    createWriteStream(download.file),
  );
  const actual = hash.digest("hex");
  if (actual !== expected) {
    throw new Error(`${download.url} was refused: its SHA-256 checksum is ${actual}, but should be ${expected}.`);
  }
}

/** Kubernetes publishes a bare digest for each file, and etcd one list in sha256sum's format. */
function checksumOf(name: string, published: string): string | undefined {
  return published
    .split("\n")
    .map((line) => /^([\da-f]{64})(?:\s+\*?(\S+))?$/.exec(line.trim()))
    .find((match) => match && (match[2] ?? name) === name)?.[1];
}
