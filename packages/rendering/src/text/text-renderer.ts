import type { Point, Rect } from "@gesso/canvas-doc";
import { escapeXml, renderSvgElement, renderSvgRect, roundCoordinate } from "../svg/elements.ts";
import { loadGlyph, UNITS_PER_EM } from "./font.ts";
import { measureTextEm, wrapText } from "./text-layout.ts";

type TextStyle = { size: number; color: string; centered?: boolean };

/** Text with a smaller font size is illegible, and is rendered as placeholder bars. */
const MIN_LEGIBLE_SIZE_PX = 4.5;
const LINE_HEIGHT = 1.4;
/** The glyph budget of one render. Further text is rendered as placeholder bars. */
const MAX_GLYPHS = 40_000;
/** The number of characters of one text that are laid out as placeholder bars. */
const MAX_PLACEHOLDER_CHARACTERS = 300;
const MAX_LINES = 300;
const MAX_LINE_WIDTH_EM = 300;

/**
 * Renders the text of one SVG. Each glyph is defined once in `<defs>`, and referenced by `<use>`.
 */
export class TextRenderer {
  readonly #outlinesById = new Map<string, string>();
  #remainingGlyphs = MAX_GLYPHS;

  /** Returns the content for `<defs>`. Call it after all text has been rendered. */
  renderDefinitions(): string {
    return [...this.#outlinesById].map(([id, d]) => renderSvgElement("path", { id, d })).join("");
  }

  /** Renders `text` wrapped and top-aligned in `area`, truncating what does not fit. */
  renderBlock(text: string, area: Rect, style: TextStyle): string {
    const { size, centered } = style;
    const lineHeightPx = size * LINE_HEIGHT;
    const maxLines = Math.min(Math.floor(area.height / lineHeightPx + 0.25), MAX_LINES);
    if (maxLines < 1 || area.width < size || size < 0.7) return "";
    const isLegible = size >= MIN_LEGIBLE_SIZE_PX && this.#remainingGlyphs > 0;
    const visibleText = text.slice(
      0,
      isLegible ? this.#remainingGlyphs : MAX_PLACEHOLDER_CHARACTERS,
    );
    const lines = wrapText(visibleText, Math.min(area.width / size, MAX_LINE_WIDTH_EM), maxLines);
    const lineElements = lines.map((line, index) => {
      if (!line) return "";
      const width = measureTextEm(line) * size;
      const x = area.x + (centered ? (area.width - width) / 2 : 0);
      const y = area.y + index * lineHeightPx;
      if (isLegible) return this.#renderLine(line, { x, y: y + size * 1.08 }, style);
      const bar = { x, y: y + size * 0.35, width, height: size * 0.7 };
      return renderSvgRect(bar, { fill: style.color, "fill-opacity": 0.35 });
    });
    return lineElements.join("");
  }

  /**
   * Renders `text` on a fitted background. `getPosition` returns its top left, or
   * undefined to skip.
   */
  renderLabel(
    text: string,
    style: TextStyle & { background: string; maxWidthEm: number; maxLines: number },
    getPosition: (width: number, height: number) => Point | undefined,
  ): string {
    const { size, background, maxWidthEm } = style;
    if (size < MIN_LEGIBLE_SIZE_PX || this.#remainingGlyphs <= 0 || !text.trim()) return "";
    const lines = wrapText(text, maxWidthEm, style.maxLines);
    const width = (Math.max(...lines.map(measureTextEm)) + 0.8) * size;
    const height = (lines.length * LINE_HEIGHT + 0.2) * size;
    const position = getPosition(width, height);
    if (!position) return "";
    const lineElements = lines.map((line, index) => {
      const y = position.y + (index * LINE_HEIGHT + 1.17) * size;
      return this.#renderLine(line, { x: position.x + 0.4 * size, y }, style);
    });
    return (
      renderSvgRect({ ...position, width, height }, { rx: size * 0.3, fill: background }) +
      lineElements.join("")
    );
  }

  #renderLine(line: string, { x, y }: Point, { size, color }: TextStyle): string {
    const parts: string[] = [];
    let cursorX = 0;
    let fallbackRun = { x: 0, text: "" };
    // Fallback characters share one `<text>`, so that the viewer can shape cursive scripts.
    const flushFallbackRun = (): void => {
      if (!fallbackRun.text.trim()) return;
      const font = {
        "font-size": UNITS_PER_EM,
        "font-family": "sans-serif",
        transform: "scale(1 -1)",
      };
      parts.push(
        renderSvgElement("text", { x: fallbackRun.x, ...font }, escapeXml(fallbackRun.text)),
      );
    };
    for (const character of line) {
      const { outline, advance } = loadGlyph(character);
      if (outline === undefined || (fallbackRun.text && character === " "))
        fallbackRun.text += character;
      else {
        flushFallbackRun();
        fallbackRun = { x: cursorX + advance, text: "" };
        const id = `g${character.codePointAt(0)}`;
        if (outline) {
          parts.push(renderSvgElement("use", { href: `#${id}`, x: Math.round(cursorX) }));
          this.#outlinesById.set(id, outline);
        }
      }
      cursorX += advance;
    }
    flushFallbackRun();
    this.#remainingGlyphs -= line.length;
    const scale = (size / UNITS_PER_EM).toPrecision(4);
    const transform = `matrix(${scale} 0 0 -${scale} ${roundCoordinate(x)} ${roundCoordinate(y)})`;
    return renderSvgElement("g", { transform, fill: color, "aria-label": line }, ...parts);
  }
}
