import { readFileSync } from "node:fs";

/** The code blocks of a Markdown page that are in one language, or those of one of its sections. */
export function blocksOf(page, language, section?) {
  const whole = readFileSync(page, "utf8");
  const text = section ? whole.split("\n## ").find((each) => each.startsWith(section)) : whole;
  const pattern = new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "gs");
  return Array.from(text.matchAll(pattern), ([, block]) => block);
}
