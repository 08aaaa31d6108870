import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { button, expectUsable, it, MODEL, newProject, region, studyOf, texts } from "./browser.ts";

const percent = (share) => `${Math.round(100 * share)}%`;

it("plots the service's population, evaluation and segments, and saves a plot as a picture", async ({
  open,
}) => {
  const { key, client } = await newProject();
  const path = { model: "tea" };
  await client.call(`POST ${MODEL}/answers`, {
    path,
    query: { createModel: true },
    csv: studyOf(90, 6),
  });
  const page = await open({ view: "insights", key }, { colorScheme: "dark" });
  const figuresIn = (name) => texts(region(page, name).locator(".plot .strong"));
  const { importance } = await client.call(`GET ${MODEL}/population`, { path });
  await figuresIn("What matters to everyone").toEqual(
    Object.values(importance).sort().reverse().map(percent),
  );
  await region(page, "Answers predicted").waitFor();
  const { hitRate, byAnswers } = await client.call(`GET ${MODEL}/evaluation`, { path });
  await figuresIn("Answers predicted").toEqual(
    [hitRate.personal, hitRate.population, hitRate.chance].map(percent),
  );
  expect(
    await region(page, "How it improves with each answer").locator(".personal .dot").count(),
  ).toBe(byAnswers.length);
  const { segments } = await client.call(`GET ${MODEL}/segments`, { path });
  expect(segments.length).toBeGreaterThan(1);
  await texts(region(page, "Kinds of user").getByText(/^Segment/)).toEqual(
    segments.map(({ share }, at) => `Segment ${at + 1}: ${percent(share)} of users`),
  );
  await expectUsable(page);

  const saved = page.waitForEvent("download");
  await button(region(page, "Answers predicted"), "Save as a picture").click();
  const picture = readFileSync(await (await saved).path()).toString("base64");
  // The bars have their colours, which the page's style sheet gives them.
  const [fill, colours] = await page.evaluate(async (base64) => {
    const image = Object.assign(new Image(), { src: `data:image/png;base64,${base64}` });
    await image.decode();
    const pen = new OffscreenCanvas(1, image.height).getContext("2d");
    pen.drawImage(image, -image.width / 3, 0);
    const at = (y) => `rgb(${pen.getImageData(0, y, 1, 1).data.slice(0, 3).join(", ")})`;
    const bar = document.querySelector(".population .solid");
    return [getComputedStyle(bar).fill, Array.from({ length: image.height }, (_, y) => at(y))];
  }, picture);
  expect(colours).toContain(fill);

  await client.call(`DELETE ${MODEL}/population`, { path });
  await page.reload();
  await page.getByText("the model's own prior").waitFor();
  await button(page, "Refit now").click();
  await page.getByText("Fitted on 90 users").waitFor();
});
