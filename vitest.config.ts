import { defineConfig } from "vitest/config";

const SOURCE = "{app,bin,components,db,lib,sdk/node/src,server,testing}/**";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    // Generous, since they only catch hangs: speed is measured by the benchmarks.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // The default leaves one core idle, which on two cores doubles the time.
    maxWorkers: "100%",
    projects: [
      { extends: true, test: { name: "unit", include: [`${SOURCE}/*.test.{ts,tsx}`], exclude: ["**/*.db.test.ts"] } },
      {
        extends: true,
        test: { name: "db", include: [`${SOURCE}/*.db.test.ts`], globalSetup: "testing/database-setup.ts" },
      },
    ],
  },
});
