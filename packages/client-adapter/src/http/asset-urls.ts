import { parseAssetPath } from "@gesso/protocol";
import type { ServerApi } from "./api.ts";
import type { HttpTransport } from "./transport.ts";

export type AssetUrlOptions = {
  /** For an image: a thumbnail whose longer side has at least this many pixels, up to 2048. */
  size?: number;
  /** Makes a browser download the file under this name. */
  download?: string;
};

/**
 * Converts a node's URL to one that an `<img>` or a `<video>` can load.
 * @param storedUrl The URL in the node. It is returned unchanged unless it is an asset path.
 */
export type AssetUrlResolver = (storedUrl: string, options?: AssetUrlOptions) => Promise<string>;

type CachedTicket = { token: string; ticket: Promise<string>; renewAt: number };

/** A canvas's assets share one ticket, which is renewed at half its TTL or if the token changes. */
export function createAssetUrlResolver(transport: HttpTransport, api: ServerApi): AssetUrlResolver {
  const ticketsByCanvasId = new Map<string, CachedTicket>();

  async function getTicket(canvasId: string): Promise<string> {
    const token = await transport.tokens.getToken();
    const cachedEntry = ticketsByCanvasId.get(canvasId);
    if (cachedEntry?.token === token && Date.now() < cachedEntry.renewAt) return cachedEntry.ticket;
    const ticket = api
      .fetchData("GET", "/api/canvas/:id/asset-ticket", { params: { id: canvasId } })
      .then(
        (response) => {
          entry.renewAt = Date.now() + (response.expiresIn * 1000) / 2;
          return response.ticket;
        },
        (error) => {
          entry.renewAt = 0;
          throw error;
        },
      );
    const entry: CachedTicket = { token, ticket, renewAt: Infinity };
    ticketsByCanvasId.set(canvasId, entry);
    return ticket;
  }

  return async (storedUrl, { size, download } = {}) => {
    const asset = parseAssetPath(storedUrl);
    if (!asset) return storedUrl;
    const query = new URLSearchParams({ ticket: await getTicket(asset.canvasId) });
    if (size) query.set("size", String(Math.ceil(size)));
    if (download) query.set("download", download);
    return `${transport.resolveUrl(storedUrl)}?${query}`;
  };
}
