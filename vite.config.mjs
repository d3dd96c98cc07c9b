import { fileURLToPath } from "node:url";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  root: fileURLToPath(new URL("src/web", import.meta.url)),
  // Relative, because the server chooses the base path at run time, through the page's <base>.
  base: "./",
  plugins: [react()],
  logLevel: "warn",
  // The CSP allows no data: fonts or scripts.
  build: { emptyOutDir: true, assetsInlineLimit: 0, license: { fileName: "THIRD-PARTY-LICENSES.md" } },
});
