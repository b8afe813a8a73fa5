import { defineConfig } from "vite";

export default defineConfig({
  // Relative asset URLs also resolve under a reverse proxy's path prefix.
  base: "./",
  logLevel: "warn",
  build: {
    outDir: "../../dist/board",
    emptyOutDir: true,
    assetsDir: "static",
    assetsInlineLimit: 0,
    cssTarget: ["chrome123", "firefox125", "safari17.5"],
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1200,
    license: { fileName: "licenses.md" },
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});
