import { useEffect, useRef, useState } from "react";
import { type CanvasOptions, connectCanvas, type LiveCanvas } from "../canvas/connect-canvas.ts";
import { parseTokenSubject } from "../http/tokens.ts";

/**
 * Connects to a canvas while the component is mounted. Returns `undefined` on the first render.
 *
 * @param options The options of `connectCanvas`. Changing `url`, `canvasId`, `user`, or the subject
 *   or scope of `token` creates a new connection. A renewed token reuses the current one.
 */
export function useCanvas(options: CanvasOptions): LiveCanvas | undefined {
  const { url, canvasId, token, user } = options;
  const latestOptions = useRef(options);
  useEffect(() => {
    latestOptions.current = options;
  });
  const subject = typeof token === "string" ? parseTokenSubject(token) : undefined;
  const connectionKey = JSON.stringify([url, canvasId, user, subject]);
  const [connection, setConnection] = useState<{ key: string; canvas: LiveCanvas }>();
  useEffect(() => {
    const getCurrentToken = () => {
      const { token } = latestOptions.current;
      return typeof token === "string" ? token : token();
    };
    const canvas = connectCanvas({ ...latestOptions.current, token: getCurrentToken });
    setConnection({ key: connectionKey, canvas });
    return () => void canvas.close();
  }, [connectionKey]);

  const canvas = connection?.key === connectionKey ? connection.canvas : undefined;
  const staticToken = typeof token === "string" && token;
  useEffect(() => {
    if (staticToken && canvas?.status.get().reason?.code === "unauthenticated") canvas.reconnect();
  }, [canvas, staticToken]);
  return canvas;
}
