export interface CanvasAddress {
  /** The server's HTTP URL, without a trailing slash. */
  serverUrl: string;
  canvasId: string;
  /** Defaults to the global `WebSocket`. */
  WebSocket?: typeof WebSocket;
}

/**
 * Opens a binary WebSocket to the canvas at `address`. `token` is sent as a subprotocol, which
 * keeps it out of the URL, and therefore out of access logs and the browser console.
 *
 * @param params Query parameters.
 * @throws If `token` is not a valid subprotocol, or the page may not connect to the URL.
 */
export function openWebSocket(
  address: CanvasAddress,
  token: string,
  params: Record<string, string>,
): WebSocket {
  const { serverUrl, canvasId, WebSocket = globalThis.WebSocket } = address;
  const url = new URL(`${serverUrl.replace(/^http/, "ws")}/sync/${encodeURIComponent(canvasId)}`);
  url.search = new URLSearchParams(params).toString();
  const socket = new WebSocket(url.href, ["gesso", token]);
  socket.binaryType = "arraybuffer";
  // A close event follows every error event. The `ws` package throws if an error has no listener.
  socket.onerror = () => {};
  return socket;
}
