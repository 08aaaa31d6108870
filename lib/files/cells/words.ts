const PLAIN = /^[!-~]*$/;
const INVISIBLE = /[\u00ad\u200b\u2060\ufeff]/g;

/** Text as an id or a name: with one kind of space, and one way to write each accent. */
export function oneLine(text: string): string {
  if (PLAIN.test(text)) return text;
  return text
    .replace(INVISIBLE, "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .normalize("NFC");
}

/** Equal for two spellings of one word. Other punctuation counts: "A+" is not "A". */
export function wordKey(text: string): string {
  const plain = PLAIN.test(text) ? text : oneLine(text).normalize("NFKC");
  return (plain.length > 1 && plain.endsWith(".") ? plain.slice(0, -1) : plain).toLowerCase();
}

/** Excel writes TRUE and FALSE in its own language, and pandas writes 1.0 in a column with gaps. */
const TRUE = "true t yes y 1 1.0 1,0 ✓ ✔ wahr ja vrai oui verdadero sí si vero waar sim";
const FALSE = "false f no n 0 0.0 0,0 ✗ ✘ falsch nein faux non falso onwaar nee não";
const BOOLEANS = new Map([
  ...TRUE.split(" ").map((word) => [word, true] as const),
  ...FALSE.split(" ").map((word) => [word, false] as const),
]);

export function parseBoolean(text: string): boolean | undefined {
  return BOOLEANS.get(text) ?? BOOLEANS.get(wordKey(text));
}
