// Renders one case in a process of its own, and prints how far that raised its peak memory, in MB.
import { render } from "../../lib/layout/render.ts";
import { Problem } from "../../lib/problem.ts";
import { type Family, makeCase } from "./cases.ts";

const MEGABYTE = 2 ** 20;

const [seed, family, nodes, width, height] = process.argv.slice(2);
const before = process.memoryUsage.rss();
const { layout, weights } = makeCase(seed, family as Family, Number(nodes));
try {
  render(layout, weights, { screen: { width: Number(width), height: Number(height) } });
} catch (error) {
  if (!(error instanceof Problem)) throw error;
}
console.log((process.resourceUsage().maxRSS * 1024 - before) / MEGABYTE);
