import type { CanvasDataInput } from "@gesso/canvas-doc";
import { createAccessCalls } from "./access-calls.ts";
import { type CanvasApi, createTypedApi, type ServerApi } from "./api.ts";
import { createApprovalCalls } from "./approval-calls.ts";
import { type AssetUrlResolver, createAssetUrlResolver } from "./asset-urls.ts";
import { createChatCalls } from "./chat-calls.ts";
import { createContentCalls } from "./content-calls.ts";
import { createBulkImportCalls, createFileCalls } from "./file-calls.ts";
import { createMediaCalls } from "./media-calls.ts";
import { createNodeQueryCalls } from "./node-query-calls.ts";
import { createOperationCalls } from "./operation-calls.ts";
import {
  type CallOptions,
  type ClientOptions,
  createTransport,
  fillPathParams,
  type HttpTransport,
} from "./transport.ts";
import { createViewCalls } from "./view-calls.ts";

export type NewCanvas = {
  id?: string;
  title?: string;
  owner?: string;
  canvasData?: CanvasDataInput;
};
type PageQuery = { after?: string; limit?: number };

export type GessoClient = ReturnType<typeof createClient>;
export type CanvasClient = ReturnType<typeof createCanvasClient>;

/**
 * Creates a typed client for the HTTP API. It keeps no WebSocket or timer open, so it is suitable
 * for serverless functions.
 *
 * @param options The server's `url`, a `token` or token callback, and retry settings.
 */
export function createClient(options: ClientOptions) {
  const http = createTransport(options);
  const api = createTypedApi<ServerApi>(http);
  const assetUrl = createAssetUrlResolver(http, api);
  return {
    /** The untyped transport, for a route that has no method here. */
    http,
    assetUrl,
    /**
     * Creates a canvas.
     * @param json Its id, title, owner and initial content, all optional.
     */
    create: (json: NewCanvas = {}, call?: CallOptions) =>
      api.fetchData("POST", "/api/canvas", { ...call, json }),
    /**
     * Lists the caller's canvases.
     * @param query `after` is the previous page's `nextCursor`.
     */
    list: (query: PageQuery = {}, call?: CallOptions) =>
      api.fetchData("GET", "/api/canvas", { ...call, query }),
    /**
     * Lists the trashed canvases that the caller owns.
     * @param query `after` is the previous page's `nextCursor`.
     */
    listTrash: (query: PageQuery = {}, call?: CallOptions) =>
      api.fetchData("GET", "/api/trash", { ...call, query }),
    /**
     * Lists changed and deleted canvases. Requires a service token.
     * @param query `after` is the previous page's `cursor`.
     */
    changes: (query: PageQuery = {}, call?: CallOptions) =>
      api.fetchData("GET", "/api/changes", { ...call, query }),
    ...createBulkImportCalls(api),
    /**
     * Returns a client for one canvas. It sends no request.
     * @param id The canvas id.
     */
    canvas: (id: string) =>
      createCanvasClient(id, http.withPrefix(fillPathParams("/api/canvas/:id", { id })), assetUrl),
  };
}

function createCanvasClient(id: string, http: HttpTransport, assetUrl: AssetUrlResolver) {
  const api = createTypedApi<CanvasApi>(http);
  return {
    id,
    /** The untyped transport, with paths relative to this canvas. */
    http,
    assetUrl,
    ...createContentCalls(api),
    ...createMediaCalls(api),
    ...createFileCalls(api),
    ...createAccessCalls(api),
    ...createOperationCalls(api),
    ...createApprovalCalls(api),
    ...createViewCalls(api),
    ...createNodeQueryCalls(api),
    ...createChatCalls(api),
  };
}
