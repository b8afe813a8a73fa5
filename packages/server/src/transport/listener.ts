import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { Limits } from "../common/limits.ts";
import type { OriginPolicy } from "./origins.ts";

/** Timeout of each shutdown phase: finishing requests, and then sending close frames. */
const SHUTDOWN_GRACE_MS = 1500;
/** Limit on connections besides accepted WebSockets: HTTP requests and unauthenticated clients. */
const MAX_OTHER_CONNECTIONS = 10_000;

interface HttpListener {
  httpServer: Server;
  /** Stops accepting, drains requests, runs `closeRooms`, and destroys remaining connections. */
  close(closeRooms: () => Promise<void>): Promise<void>;
}

/** Creates the HTTP server, with the timeouts and connection limit that precede authentication. */
export function createHttpListener(
  handleRequest: RequestListener,
  origins: OriginPolicy,
  limits: Limits,
): HttpListener {
  const options = {
    headersTimeout: 10_000,
    // Long enough for the largest upload on a slow connection.
    requestTimeout: 3_600_000,
    connectionsCheckingInterval: 2000,
    // Must exceed a load balancer's 60 s idle timeout, or it could reuse a closing connection.
    keepAliveTimeout: 75_000,
  };
  let pendingRequestCount = 0;
  const onResponseClose = (): number => pendingRequestCount--;
  const httpServer = createServer(options, (request, response) => {
    if (origins.handleCors(request, response)) return;
    pendingRequestCount++;
    handleRequest(request, response.on("close", onResponseClose));
  });
  httpServer.maxConnections = limits.sockets + MAX_OTHER_CONNECTIONS;

  async function close(closeRooms: () => Promise<void>): Promise<void> {
    const closed = once(httpServer.close(), "close");
    const idleSweepTimer = setInterval(() => httpServer.closeIdleConnections(), 10);
    for (
      const deadline = Date.now() + SHUTDOWN_GRACE_MS;
      pendingRequestCount && Date.now() < deadline;
    )
      await sleep(10);
    await closeRooms();
    await Promise.race([closed, sleep(SHUTDOWN_GRACE_MS, undefined, { ref: false })]);
    clearInterval(idleSweepTimer);
    httpServer.closeAllConnections();
  }

  return { httpServer, close };
}
