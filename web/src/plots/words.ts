// SVG neither wraps nor clips its text.

/** In pixels, of a wide letter at a plot's size. */
const LETTER = 6.6;

export function clip(text: string, width: number): string {
  const letters = [...text];
  const room = Math.floor(width / LETTER);
  return letters.length > room ? `${letters.slice(0, room - 1).join("")}…` : text;
}

export function widthOf(text: string): number {
  return Math.ceil([...text].length * LETTER);
}

export function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && widthOf(longer) <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines.map((line) => clip(line, width));
}
