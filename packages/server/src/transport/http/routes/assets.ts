import { issueAssetTicket, openAsset } from "../../../services/assets/read-asset.ts";
import { uploadAsset } from "../../../services/assets/upload-asset.ts";
import { createFileResponse } from "../messages/file-response.ts";
import { streamBody } from "../messages/request-body.ts";
import type { RouteHandlers } from "./handler.ts";

export const assetHandlers: RouteHandlers<"assets"> = {
  uploadAsset: async ({ caller, params, context }, dependencies) => ({
    status: 201,
    data: await uploadAsset(dependencies, caller, params.id, {
      chunks: streamBody(context),
      declaredBytes: Number(context.req.header("content-length")),
      declaredType: context.req.header("content-type"),
    }),
  }),
  getAssetTicket: async ({ caller, params }, dependencies) => ({
    status: 200,
    headers: { "Cache-Control": "no-store" },
    data: await issueAssetTicket(dependencies, caller, params.id),
  }),
  async getAsset({ caller, params: { id, assetId }, query, context }, dependencies) {
    const file = await openAsset(dependencies, caller, id, {
      assetId,
      thumbnailSizePx: query.size,
    });
    return createFileResponse(context.req, file, query.download);
  },
};
