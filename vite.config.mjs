import { fileURLToPath } from "node:url";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  root: fileURLToPath(new URL("src/web", import.meta.url)),
  // Relative, because the server chooses the base path at run time, through the page's <base>.
  base: "./",
  plugins: [react()],
  logLevel: "warn",
  // The CSP allows no data: fonts or scripts. 950 kB of script is about 300 kB gzipped, the first load's budget.
  build: {
    chunkSizeWarningLimit: 950,
    emptyOutDir: true,
    assetsInlineLimit: 0,
    license: { fileName: "THIRD-PARTY-LICENSES.md" },
  },
});
