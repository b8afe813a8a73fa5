import type { IncomingMessage } from "node:http";
import { unescape as unescapePath } from "node:querystring";
import type { Duplex } from "node:stream";
import {
  CLOSE_CODES,
  DOCUMENT_FORMAT,
  EPOCH_PARAM,
  FORMAT_PARAM,
  GessoError,
  NOTICES_PARAM,
} from "@gesso/protocol";
import type { Logger } from "pino";
import { type WebSocket, WebSocketServer } from "ws";
import type { Authenticate } from "../../auth/authenticate.ts";
import { authorize } from "../../auth/permissions.ts";
import { createCanvasNotFoundError, toResponseError } from "../../common/errors.ts";
import type { Metrics } from "../../common/metrics.ts";
import { runMetered } from "../../common/work-meter.ts";
import type { Quotas } from "../../rate-limit/quotas.ts";
import { createSchedulerKey } from "../../rate-limit/scheduler.ts";
import type { Room } from "../../rooms/room.ts";
import type { RoomManager } from "../../rooms/room-manager.ts";
import type { OriginPolicy } from "../origins.ts";
import { closeWithError, ServerWebSocket } from "./close-codes.ts";
import { SyncConnection, type SyncConnectionDependencies } from "./sync-connection.ts";

/** Bounds the cardinality of the `code` metric label, since a client can send any close code. */
const KNOWN_CLOSE_CODES = new Set([1000, 1001, 1005, 1006, ...Object.values(CLOSE_CODES)]);
const HEARTBEAT_INTERVAL_MS = 10_000;
/** Allowance for the frame header, in addition to the largest update. */
const HEADER_BYTES = 16;
const MAX_REJECTED_PAYLOAD_BYTES = 16 * 1024;
/** Matches a JWT, with an optional prefix such as `bearer.`. */
const JWT_PATTERN = /eyJ[\w-]*\.[\w-]+\.[\w-]*$/;

interface SyncServerDependencies extends SyncConnectionDependencies {
  rooms: RoomManager;
  authenticate: Authenticate;
  origins: OriginPolicy;
  quotas: Quotas;
  logger: Logger;
  metrics: Metrics;
}

interface SyncServer {
  handleUpgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void;
  /** Stops the heartbeat and terminates the sockets that are still open. */
  close(): void;
}

/** Creates the WebSocket endpoint `/sync/<canvas id>`. */
export function createSyncServer(dependencies: SyncServerDependencies): SyncServer {
  const { authenticate, rooms, limits, logger, origins, quotas, metrics, scheduler } = dependencies;
  const connections = new Set<SyncConnection>();
  const heartbeatTimer = setInterval(() => {
    for (const connection of connections) connection.sendHeartbeat();
  }, HEARTBEAT_INTERVAL_MS).unref();
  const server = createWebSocketServer(limits.syncBytes + HEADER_BYTES);
  // A rejected socket is still read until it closes, so it gets a much smaller payload limit.
  const rejectionServer = createWebSocketServer(MAX_REJECTED_PAYLOAD_BYTES);

  // The upgrade completes only after the caller is authorized and the room is loaded. A client
  // sends no frame before that, so none can be lost or needs buffering.
  async function admitConnection(
    request: IncomingMessage,
    completeUpgrade: (onOpen: (socket: WebSocket) => void) => void,
  ): Promise<void> {
    const { pathname, searchParams } = new URL(request.url ?? "", "http://localhost");
    const canvasId = /^\/sync\/([^/]+)$/.exec(pathname)?.[1];
    if (!canvasId)
      throw new GessoError("not_found", "Unknown WebSocket path. Connect to /sync/<canvas id>.");
    const originError = origins.getOriginError(request);
    if (originError) throw originError;
    const caller = await authenticate(searchParams.get("token") ?? getHeaderToken(request));
    if (request.socket.destroyed) return;
    request.socket.once("close", quotas.acquireSocket(caller));
    const schedulerKey = createSchedulerKey(caller, unescapePath(canvasId));
    const meter = {
      recordWork: (workMs: number) => void scheduler.chargeWork(schedulerKey, workMs),
    };
    const joinRoom = async (room: Room): Promise<void> => {
      await room.prepareInitialSync();
      if (room.closeReason) throw room.closeReason;
      const { state } = room.record;
      authorize(caller, state, "read");
      if ((searchParams.get(EPOCH_PARAM) ?? state.epoch) !== state.epoch)
        throw createCanvasNotFoundError(state.id);
      completeUpgrade((socket) => {
        const connection = new SyncConnection(
          socket,
          room,
          caller,
          {
            sendsNotices: searchParams.has(NOTICES_PARAM),
            deletesSeenEntries: Number(searchParams.get(FORMAT_PARAM)) >= DOCUMENT_FORMAT,
          },
          dependencies,
        );
        connections.add(connection);
        socket.on("close", (code) => {
          connections.delete(connection);
          metrics.socketCloses.inc({ code: KNOWN_CLOSE_CODES.has(code) ? code : "other" });
          logger.debug({ canvas: room.record.key, person: caller.person, code }, "socket closed");
        });
      });
    };
    await runMetered(meter, () => rooms.withRoom(caller, unescapePath(canvasId), "read", joinRoom));
  }

  return {
    handleUpgrade(request, stream, head) {
      let upgradedSocket: WebSocket | undefined;
      const completeUpgrade = (onOpen: (socket: WebSocket) => void, socketServer = server): void =>
        socketServer.handleUpgrade(request, stream, head, (socket) => {
          upgradedSocket = socket;
          // `ws` closes the socket itself after an error.
          onOpen(socket.on("error", (error) => logger.debug({ err: error }, "socket error")));
        });
      stream.on("error", () => stream.destroy());
      // Reject with a close code, since y-websocket retries a failed HTTP upgrade indefinitely.
      admitConnection(request, completeUpgrade).catch((error) => {
        const responseError = toResponseError(error, logger);
        logger.info({ code: responseError.code }, "socket rejected");
        metrics.socketRejections.inc({ code: responseError.code });
        // A second upgrade makes `ws` throw, and the unhandled rejection would end the process.
        if (upgradedSocket) closeWithError(upgradedSocket, responseError);
        else completeUpgrade((socket) => closeWithError(socket, responseError), rejectionServer);
      });
    },
    close() {
      clearInterval(heartbeatTimer);
      for (const socketServer of [server, rejectionServer]) {
        for (const socket of socketServer.clients) socket.terminate();
        socketServer.close();
      }
    },
  };
}

function createWebSocketServer(maxPayload: number): WebSocketServer {
  return new WebSocketServer({
    noServer: true,
    WebSocket: ServerWebSocket as unknown as typeof WebSocket,
    maxPayload,
    // A browser fails the connection unless one of the protocols that it offered is named.
    handleProtocols: (candidates) =>
      [...candidates].find((name) => !JWT_PATTERN.test(name)) ?? [...candidates][0] ?? false,
  });
}

function getHeaderToken({ headers }: IncomingMessage): string | undefined {
  const candidates = [
    ...(headers["sec-websocket-protocol"]?.split(",") ?? []),
    headers.authorization ?? "",
  ];
  return candidates.map((text) => JWT_PATTERN.exec(text.trim())?.[0]).find(Boolean);
}
