// Builds dist/: the command as an esbuild bundle, and the pages with Vite. Usage: build.mjs [server|web]
import { chmodSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build as bundle } from "esbuild";
import { build as buildPages } from "vite";
import { root } from "./lib/project.mjs";

const dist = process.env.QUARTERDECK_DIST ?? join(root, "dist");

async function buildServer() {
  const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  rmSync(join(dist, "chunks"), { recursive: true, force: true });
  await bundle({
    absWorkingDir: root,
    entryPoints: { quarterdeck: "src/cli/main.ts" },
    outdir: dist,
    chunkNames: "chunks/[name]-[hash]",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    mainFields: ["module", "main"],
    minifyWhitespace: true,
    define: { QUARTERDECK_VERSION: JSON.stringify(version) },
    // Bundled CommonJS packages still call require() for Node's own modules.
    banner: {
      js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
    },
    logLevel: "warning",
  });
  chmodSync(join(dist, "quarterdeck.js"), 0o755);
}

const buildWeb = () => buildPages({ configFile: join(root, "vite.config.mjs"), build: { outDir: join(dist, "web") } });

const only = process.argv[2];
await Promise.all([only !== "web" && buildServer(), only !== "server" && buildWeb()]);
