import { z } from "zod";

export const MAX_THUMBNAIL_SIZE_PX = 2048;

export const uploadedAssetSchema = z.object({
  assetId: z.string().describe("The SHA-256 of the content, and the detected file extension."),
  url: z.string().describe("The root-relative URL to store in a node."),
  type: z.enum(["image", "video", "file"]),
  contentType: z.string(),
  bytes: z.int(),
  width: z.int().optional().describe("An image's width in pixels, after EXIF orientation."),
  height: z.int().optional(),
});
export type UploadedAsset = z.output<typeof uploadedAssetSchema>;

export const assetTicketSchema = z.object({
  ticket: z
    .string()
    .describe("Append it to an asset URL as `?ticket=`. No other route accepts it."),
  expiresIn: z.int().describe("Seconds until the ticket expires."),
});
export type AssetTicket = z.output<typeof assetTicketSchema>;
