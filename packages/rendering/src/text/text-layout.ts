import { LineBreaker } from "linebreak";
import { loadGlyph, UNITS_PER_EM } from "./font.ts";

/** Returns the sum of the glyph advances of `text`, in ems. */
export function measureTextEm(text: string): number {
  let width = 0;
  for (const character of text) width += loadGlyph(character).advance / UNITS_PER_EM;
  return width;
}

/** A lower bound for a non-zero advance, which bounds the number of characters that can fit. */
const MIN_GLYPH_WIDTH_EM = 0.2;

/** Wraps `fullText` into at most `maxLines` lines of `maxWidthEm`, truncating with an ellipsis. */
export function wrapText(fullText: string, maxWidthEm: number, maxLines: number): string[] {
  const text = fullText
    .slice(0, ((maxLines + 1) * maxWidthEm) / MIN_GLYPH_WIDTH_EM + 2)
    .replaceAll("\t", "  ");
  const lines = [""];
  let lineWidthEm = 0;
  const startLine = (): void => {
    lines.push("");
    lineWidthEm = 0;
  };
  for (const { substring, required } of new LineBreaker(text.trimEnd())) {
    const word = substring.replace(/[\p{Cc}\u2028\u2029]/gu, "");
    // A word that is wider than a line, such as a URL, may break after any character.
    for (const segment of measureTextEm(word.trimEnd()) > maxWidthEm ? word : [word]) {
      if (lineWidthEm && lineWidthEm + measureTextEm(segment.trimEnd()) > maxWidthEm) startLine();
      lines[lines.length - 1] += segment;
      lineWidthEm += measureTextEm(segment);
      if (lines.length > maxLines && segment.trim())
        return truncateLines(lines, maxWidthEm, maxLines);
    }
    if (required) startLine();
  }
  return lines.slice(0, maxLines).map((line) => line.trimEnd());
}

function truncateLines(lines: string[], maxWidthEm: number, maxLines: number): string[] {
  const lastLineCharacters = [...(lines[maxLines - 1] ?? "").trimEnd()];
  let overflowEm = measureTextEm(`${lastLineCharacters.join("")}…`) - maxWidthEm;
  while (overflowEm > 0 && lastLineCharacters.length)
    overflowEm -= measureTextEm(lastLineCharacters.pop() as string);
  return [
    ...lines.slice(0, maxLines - 1).map((line) => line.trimEnd()),
    `${lastLineCharacters.join("")}…`,
  ];
}
