import { mkdirSync } from "node:fs";
import { cloudflareTest, readD1Migrations } from "@cloudflare/vitest-plugin";
import { defineConfig } from "vitest/config";

// The plugin needs the folder of assets in wrangler.toml, but does not run the build that makes it.
mkdirSync("web/dist", { recursive: true });

const bindings = {
  ADMIN_KEY: "an-admin-key-for-the-tests-alone",
  LOG: "failures",
  MIGRATIONS: await readD1Migrations("migrations"),
};

export default defineConfig({
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // By default one core is left idle, which on two doubles the time.
    maxWorkers: "100%",
    projects: [
      { extends: true, test: { name: "node", include: ["test/*.test.ts", "test/lib/*.test.ts"] } },
      {
        extends: true,
        plugins: [
          cloudflareTest({
            wrangler: { configPath: "wrangler.toml" },
            miniflare: { bindings, d1Databases: [1, 2, 3, 4, 5, 6].map((n) => `SPARE_${n}`) },
          }),
        ],
        test: {
          name: "workerd",
          include: ["test/api/*.test.ts"],
          setupFiles: ["test/api/migrate.ts"],
        },
      },
      {
        extends: true,
        test: {
          name: "console",
          include: ["test/console/*.test.ts"],
          globalSetup: ["test/console/server.ts"],
          // So that the files share one browser.
          isolate: false,
          expect: { poll: { timeout: 20_000 } },
        },
      },
    ],
  },
});
