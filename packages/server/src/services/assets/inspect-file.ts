import { createReadStream } from "node:fs";
import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { GessoError } from "@gesso/protocol";
import type { Limits } from "../../common/limits.ts";
import { type ImageDimensions, readImageDimensions, resizeToWebp } from "./images.ts";
import { getMediaType } from "./media-types.ts";
import { DEFAULT_THUMBNAIL_SIZE_PX } from "./thumbnails.ts";

export type FileInspection = {
  extension: string;
  dimensions?: ImageDimensions;
  thumbnail?: Buffer;
};

/** Matches an `svg` element preceded only by an XML declaration, comments or a doctype. */
const SVG_START_PATTERN = /^(?:[^<]|<[?!])*<svg[\s>]/;
const HEAD_BYTES = 16 * 1024;

/**
 * Detects the type of `source`, a path or a buffer, from its content. An image is decoded once,
 * which both validates it and produces its default thumbnail.
 */
export async function inspectFile(
  source: string | Buffer,
  sizeBytes: number,
  limits: Limits,
): Promise<FileInspection> {
  const extension = await detectExtension(source);
  if (getMediaType(extension).type !== "image") return { extension };
  if (sizeBytes > limits.imageBytes) {
    throw new GessoError(
      "too_large",
      `Image of ${sizeBytes} bytes exceeds the limit of ${limits.imageBytes} bytes.`,
    );
  }
  const isVector = extension === "svg";
  // An SVG that is loaded by path could embed other files from the same directory.
  const input = isVector && typeof source === "string" ? await readFile(source) : source;
  try {
    const dimensions = await readImageDimensions(input, limits.imagePixels);
    return {
      extension,
      dimensions,
      thumbnail: await resizeToWebp(input, DEFAULT_THUMBNAIL_SIZE_PX, isVector),
    };
  } catch (cause) {
    if (cause instanceof GessoError) throw cause;
    const message = `The ${extension.toUpperCase()} image is corrupt or truncated. Export it again from its source.`;
    throw new GessoError("invalid_input", message, { path: "body" }, { cause });
  }
}

async function detectExtension(source: string | Buffer): Promise<string> {
  const isPath = typeof source === "string";
  const { fileTypeFromBuffer, fileTypeFromFile } = await import("file-type");
  const fileType = await (isPath ? fileTypeFromFile(source) : fileTypeFromBuffer(source));
  const extension = fileType?.ext.toLowerCase().replace(/[^a-z0-9]/g, "");
  if (extension && extension !== "xml") return extension;
  const headBytes = isPath ? await buffer(createReadStream(source, { end: HEAD_BYTES })) : source;
  const head = headBytes.toString("utf8", 0, HEAD_BYTES).trimStart();
  return head.startsWith("<") && SVG_START_PATTERN.test(head) ? "svg" : (extension ?? "bin");
}
