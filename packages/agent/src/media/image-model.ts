import { createOpenAI } from "@ai-sdk/openai";
import type { Rect, Size } from "@gesso/canvas-doc";
import { generateImage, type ImageModel } from "ai";
import sharp from "sharp";
import type { MediaFile, MediaProvider, MediaRequest, SourceImage } from "./provider.ts";
import { toPixelRegion } from "./region.ts";

export type ImageSize = `${number}x${number}`;

export interface ImageModelOptions {
  /** The supported sizes. The closest in aspect ratio to the slot or source is requested. */
  sizes?: ImageSize[];
  /** The timeout of one request, including its retries. Defaults to 180,000. */
  timeoutMs?: number;
}

/**
 * Wraps an AI SDK image model as a `MediaProvider`. A 429 or 5xx response is retried twice,
 * respecting `Retry-After`.
 *
 * @param model An image model object.
 * @param options The supported `sizes` and the request's `timeoutMs`.
 */
export function imageModelProvider(
  model: Exclude<ImageModel, string>,
  { sizes = ["1024x1024", "1536x1024", "1024x1536"], timeoutMs = 180_000 }: ImageModelOptions = {},
): MediaProvider {
  async function generateImages(request: MediaRequest): Promise<MediaFile[]> {
    const { prompt: text, count, shape, sources, regions, signal } = request;
    const images = await Promise.all(sources.map(loadOrientedPng));
    const mask = images[0] && regions?.length ? await createMask(images[0], regions) : undefined;
    const result = await generateImage({
      model,
      prompt: images.length ? { text, images, mask } : text,
      n: count,
      size: findClosestSize(sizes, shape),
      abortSignal: AbortSignal.any([signal, AbortSignal.timeout(Math.ceil(timeoutMs))]),
    });
    return result.images.map((image) => ({
      bytes: image.uint8Array,
      contentType: image.mediaType,
    }));
  }
  return { model: model.modelId, generate: generateImages, edit: generateImages };
}

/**
 * Creates a provider for an OpenAI-compatible images API.
 *
 * @param options `url` is the base URL of `/images/generations` and `/images/edits`.
 */
export function createOpenAiImageProvider(
  options: { url: string; model: string; apiKey?: string } & ImageModelOptions,
): MediaProvider {
  // An empty key stops the SDK from falling back to OPENAI_API_KEY and leaking it to `url`.
  const { url: baseURL, apiKey = "" } = options;
  return imageModelProvider(createOpenAI({ baseURL, apiKey }).image(options.model), options);
}

/** Applies EXIF orientation, because regions are relative to the image as displayed. */
async function loadOrientedPng(source: SourceImage): Promise<Buffer> {
  return sharp((await source.load()).bytes)
    .autoOrient()
    .png()
    .toBuffer();
}

/** Returns a PNG mask with the dimensions of `image`, transparent in the editable `regions`. */
async function createMask(image: Buffer, regions: Rect[]): Promise<Buffer> {
  const { width, height } = await sharp(image).metadata();
  const createOpaqueImage = (size: Size) => ({
    create: { ...size, channels: 4 as const, background: "#000" },
  });
  const transparentLayers = regions.map((region) => {
    const { left, top, ...size } = toPixelRegion(region, { width, height });
    return { input: createOpaqueImage(size), left, top, blend: "dest-out" as const };
  });
  return sharp(createOpaqueImage({ width, height })).composite(transparentLayers).png().toBuffer();
}

function findClosestSize(sizes: ImageSize[], shape: Size | undefined): ImageSize | undefined {
  const desiredRatio = shape?.width && shape.height ? shape.width / shape.height : 1;
  const getRatioDistance = (size: ImageSize): number => {
    const [width = 1, height = 1] = size.split("x").map(Number);
    return Math.abs(Math.log(width / height / desiredRatio));
  };
  return sizes.toSorted((a, b) => getRatioDistance(a) - getRatioDistance(b))[0];
}
