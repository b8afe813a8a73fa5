import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { create, type Font } from "fontkit";

// Text is rendered as Noto Sans SC outlines, so the output does not depend on installed fonts.
// The font is split into about 100 subset files, each of which is loaded on first use.

const FONT_PACKAGE = "@fontsource-variable/noto-sans-sc";
const require = createRequire(import.meta.url);

/** Glyph advances and outlines are in font units. */
export const UNITS_PER_EM = 1000;

/** `outline` is undefined if the font lacks the character. The viewer's fonts then render it. */
type Glyph = { advance: number; outline?: string };

let subsetByCodePoint: Map<number, string> | undefined;
const fontsBySubset = new Map<string, Font>();
const glyphCache = new Map<number, Glyph>();

export function loadGlyph(character: string): Glyph {
  const codePoint = character.codePointAt(0) as number;
  const cachedGlyph = glyphCache.get(codePoint);
  if (cachedGlyph) return cachedGlyph;
  subsetByCodePoint ??= loadSubsetIndex();
  const subset = subsetByCodePoint.get(codePoint);
  if (!subset) return estimateGlyph(character);
  const font = fontsBySubset.get(subset) ?? loadSubsetFont(subset);
  const fontGlyph = font.hasGlyphForCodePoint(codePoint)
    ? font.glyphForCodePoint(codePoint)
    : undefined;
  const glyph = fontGlyph
    ? { outline: fontGlyph.path.toSVG(), advance: fontGlyph.advanceWidth }
    : estimateGlyph(character);
  glyphCache.set(codePoint, glyph);
  return glyph;
}

function estimateGlyph(character: string): Glyph {
  if (/[\p{M}\p{Cf}]/u.test(character)) return { advance: 0 };
  if (/\p{Extended_Pictographic}/u.test(character)) return { advance: 1.25 * UNITS_PER_EM };
  return {
    advance: /[\p{sc=Han}\p{sc=Hangul}]/u.test(character) ? UNITS_PER_EM : 0.6 * UNITS_PER_EM,
  };
}

function loadSubsetFont(subset: string): Font {
  const file = require.resolve(`${FONT_PACKAGE}/files/noto-sans-sc-${subset}-wght-normal.woff2`);
  const font = (create(readFileSync(file)) as Font).getVariation({ wght: 400 });
  fontsBySubset.set(subset, font);
  return font;
}

/** Maps code points to subsets. As with CSS `unicode-range`, the last matching subset wins. */
function loadSubsetIndex(): Map<number, string> {
  const subsets = new Map<number, string>();
  const rangesBySubset: Record<string, string> = require(`${FONT_PACKAGE}/unicode.json`);
  for (const [name, ranges] of Object.entries(rangesBySubset)) {
    const subset = name.replace(/[[\]]/g, "");
    for (const [, first, last = first] of ranges.matchAll(/U\+(\w+)(?:-(\w+))?/g)) {
      for (let codePoint = Number(`0x${first}`); codePoint <= Number(`0x${last}`); codePoint++)
        subsets.set(codePoint, subset);
    }
  }
  return subsets;
}
