import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { compress } from "hono/compress";

/** Allows only the board's own scripts, and no requests to other origins. */
const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  "connect-src 'self'",
  "img-src 'self' blob: data:",
  "media-src 'self' blob:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join("; ");

/** Serves the built board from `directory`. Its files are public, so no token is required. */
export function createBoardApp(directory: string): Hono {
  const app = new Hono();
  // File names under /static contain a content hash, so those files are immutable.
  const cacheControlByPath = {
    "/": "no-cache",
    "/offline.js": "no-cache",
    "/static/*": "public, max-age=31536000, immutable",
  };
  for (const [path, cacheControl] of Object.entries(cacheControlByPath)) {
    app.get(
      path,
      async (context, next) => {
        await next();
        context.header("Content-Security-Policy", CONTENT_SECURITY_POLICY);
        context.header("X-Content-Type-Options", "nosniff");
        context.header("Referrer-Policy", "no-referrer");
        if (context.res.ok) context.header("Cache-Control", cacheControl);
      },
      compress(),
      serveStatic({ root: directory }),
    );
  }
  return app;
}
