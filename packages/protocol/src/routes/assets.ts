import { z } from "zod";
import { assetTicketSchema, MAX_THUMBNAIL_SIZE_PX, uploadedAssetSchema } from "../api/assets.ts";
import { defineContracts } from "./contract.ts";

export const ASSET_CONTRACTS = defineContracts("assets", [
  {
    operationId: "uploadAsset",
    method: "post",
    path: "/api/canvas/:id/assets",
    summary: "Upload an image, a video or any other file as the request body",
    hasBinaryBody: true,
    isPassThrough: true,
    responses: { 201: uploadedAssetSchema },
  },
  {
    operationId: "getAssetTicket",
    method: "get",
    path: "/api/canvas/:id/asset-ticket",
    summary: "Get a ticket that lets an `<img>` or a `<video>` load this canvas's assets",
    responses: { 200: assetTicketSchema },
  },
  {
    operationId: "getAsset",
    method: "get",
    path: "/api/canvas/:id/assets/:assetId",
    summary: "Download an asset, a byte range of it, or its thumbnail",
    query: z.object({
      ticket: z.string().optional().describe("Replaces the Authorization header."),
      size: z.coerce
        .number<number>()
        .positive()
        .optional()
        .describe(
          `For an image, returns a thumbnail whose longer side has at least this many pixels, up to ${MAX_THUMBNAIL_SIZE_PX}.`,
        ),
      download: z
        .string()
        .max(255)
        .optional()
        .describe("Sends the asset as an attachment with this file name."),
    }),
    responseContentTypes: ["*/*"],
    isPassThrough: true,
    acceptsTicket: true,
  },
]);
