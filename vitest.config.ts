import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // The framework suites have their own packages and their own run.
    exclude: [
      "**/node_modules/**",
      "**/.scratch/**",
      "test/frameworks/**",
      "test/contract/frozen/**",
      "test/fixtures/*/{input,expected}/**",
    ],
    globalSetup: "test/support/pack.ts",
    setupFiles: "test/support/reset.ts",
    // Files share a worker, so that each does not load TypeScript anew.
    isolate: false,
    // The default leaves one core idle, which on two cores is half of them.
    maxWorkers: "100%",
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
