// A plot as a picture for a slide, with its title and its note.
import { wrap } from "./words.ts";

/** The page's style sheet does not reach into a picture, so these are written on each shape. */
const PAINTS = [
  "fill",
  "fill-opacity",
  "stroke",
  "stroke-width",
  "stroke-dasharray",
  "stroke-linejoin",
  "stroke-linecap",
  "font-family",
  "font-size",
  "font-weight",
];
const PADDING = 28;
const LINE = 19;
/** Sharp on a projector, and on paper. */
const DENSITY = 3;

async function toImage(plot: SVGSVGElement): Promise<HTMLImageElement> {
  const copy = plot.cloneNode(true) as SVGSVGElement;
  const copies = copy.querySelectorAll("*");
  plot.querySelectorAll("*").forEach((shape, at) => {
    const style = getComputedStyle(shape);
    for (const paint of PAINTS) copies[at].setAttribute(paint, style.getPropertyValue(paint));
  });
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`;
  await image.decode();
  return image;
}

export async function toPicture(plot: SVGSVGElement, title: string, note: string): Promise<Blob> {
  const { width, height } = plot.getBoundingClientRect();
  const { color, backgroundColor, fontFamily } = getComputedStyle(plot.closest(".panel") ?? plot);
  const lines = wrap(note, width);
  const top = PADDING + 34 + LINE * lines.length + 8;
  const canvas = new OffscreenCanvas(
    DENSITY * (width + 2 * PADDING),
    DENSITY * (top + height + PADDING),
  );
  const pen = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  pen.fillStyle = backgroundColor;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.scale(DENSITY, DENSITY);
  pen.drawImage(await toImage(plot), PADDING, top, width, height);
  pen.fillStyle = color;
  pen.font = `600 18px ${fontFamily}`;
  pen.fillText(title, PADDING, PADDING + 16, width);
  pen.font = `13px ${fontFamily}`;
  pen.globalAlpha = 0.7;
  for (const [at, line] of lines.entries())
    pen.fillText(line, PADDING, PADDING + 40 + LINE * at, width);
  return canvas.convertToBlob();
}
