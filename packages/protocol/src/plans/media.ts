import { z } from "zod";
import {
  dimensionSchema,
  idSchema,
  jsonObjectSchema,
  longTextSchema,
  nodeIdsSchema,
  titleSchema,
} from "./fields.ts";

const MAX_MEDIA_ITEMS = 100;
const UNSAFE_URL_MESSAGE = "expected an http(s) URL or a path that starts with /";

/**
 * Returns whether a URL is safe in a `src` or `href` attribute.
 *
 * @param url Safe if it is an http(s) URL or a root-relative path.
 */
export function isSafeUrl(url: string): boolean {
  // Browsers strip tabs and newlines from URLs, so "/\t/host" would resolve to another host.
  if (/^\/(?![\s/\\])/.test(url)) return true;
  return /^https?:\/\//i.test(url) && URL.canParse(url);
}

const mediaUrlSchema = z
  .string()
  .max(8192, "the limit is 8192 characters. Upload the media and use the returned URL")
  .refine(isSafeUrl, UNSAFE_URL_MESSAGE);

const mediaFileFields = {
  url: mediaUrlSchema,
  assetId: idSchema.optional(),
  width: dimensionSchema
    .optional()
    .describe("In pixels. With height, it sets the node's aspect ratio."),
  height: dimensionSchema.optional(),
};

/** The legacy `media` field, which `parsePlan` converts to a one-item `mediaItems`. */
export const singleMediaSchema = z.strictObject({
  type: z.enum(["image", "video"]),
  ...mediaFileFields,
});

const mediaItemSchema = z
  .strictObject({
    mediaItemId: idSchema.describe("Stable across retries, and unique within the plan."),
    type: z.enum(["image", "video", "ui-screen", "model3d", "world3d"]),
    ...mediaFileFields,
    url: mediaUrlSchema.optional().describe("Required for an image or a video."),
    title: titleSchema.optional(),
    prompt: longTextSchema.optional(),
    sourceNodeIds: nodeIdsSchema
      .optional()
      .describe("Overrides the plan's sourceNodeIds for this item."),
    metadata: jsonObjectSchema.optional(),
    data: jsonObjectSchema.optional().describe("Additional fields of the node's data."),
  })
  .refine((item) => item.url !== undefined || (item.type !== "image" && item.type !== "video"), {
    path: ["url"],
    error: "an image or video item requires a url",
  })
  .refine((item) => mediaUrlSchema.optional().safeParse(item.data?.url).success, {
    path: ["data", "url"],
    error: UNSAFE_URL_MESSAGE,
  });

export type MediaItem = z.output<typeof mediaItemSchema>;

export const mediaItemsSchema = z
  .array(mediaItemSchema)
  .min(1)
  .max(MAX_MEDIA_ITEMS)
  .superRefine((items, context) => {
    const seenIds = new Set(["__proto__"]);
    items.forEach(({ mediaItemId }, index) => {
      const message = `"${mediaItemId}" is a duplicate or reserved id`;
      if (seenIds.has(mediaItemId)) {
        context.addIssue({ code: "custom", path: [index, "mediaItemId"], message });
      }
      seenIds.add(mediaItemId);
    });
  });
