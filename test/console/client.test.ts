// The client alone, in a real browser.
import { build } from "esbuild";
import { expect } from "vitest";
import { answersOf, it, server } from "./browser.ts";

it("two tabs that queue answers offline on one localStorage lose none", async ({ open }) => {
  const options = {
    entryPoints: ["lib/client/index.ts"],
    bundle: true,
    globalName: "rather",
    write: false,
  };
  const [{ text: script }] = (await build(options)).outputFiles;
  const first = await open("/health", { expected: /./ });
  const context = first.context();
  await context.addInitScript(`${script};globalThis.rather = rather`);
  const tabs = [first, await context.newPage()];
  for (const tab of tabs) {
    await tab.goto(`${server.origin}/health`);
    await tab.evaluate((key) => {
      const client = rather.createClient({
        url: location.origin,
        key,
        storage: localStorage,
        retries: 0,
      });
      globalThis.user = client.user("phones", "two-tabs");
    }, server.EXAMPLE_KEY);
  }
  const ids = ["left", "right"].map((name) => Array.from({ length: 20 }, (_, k) => name + k));
  await context.setOffline(true);
  await Promise.all(
    tabs.map((tab, index) =>
      tab.evaluate(async (own) => {
        for (const id of own)
          await user.answer({ id, type: "skip", options: ["acme-pebble", "zenith-pro"] });
      }, ids[index]),
    ),
  );
  await context.setOffline(false);
  await Promise.all(tabs.map((tab) => tab.evaluate(() => user.flush())));
  const stored = (await answersOf("phones", "two-tabs")).map(({ id }) => id);
  for (const own of ids) expect(stored.filter((id) => own.includes(id))).toEqual(own);
});
