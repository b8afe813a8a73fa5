import { randomUUID } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { parseInput } from "@gesso/protocol";
import type { Context } from "hono";
import { verifyAssetTicket } from "../../auth/asset-tickets.ts";
import type { Caller } from "../../auth/caller.ts";
import { runTimeSliced } from "../../common/time-slicing.ts";
import { runMetered } from "../../common/work-meter.ts";
import { InputReservation } from "../../memory/input-budget.ts";
import { scanJsonIncrementally } from "../../memory/scan-json.ts";
import {
  createSchedulerKey,
  type RequestMeter,
  workEstimates,
} from "../../rate-limit/scheduler.ts";
import { assertMayCreateCanvases } from "../../services/canvases/create-canvas.ts";
import { type PinnedCanvases, pinEpochs } from "../../storage/pin-epochs.ts";
import type { HttpDependencies } from "./dependencies.ts";
import { getBearerToken } from "./messages/bearer-token.ts";
import { readJsonBody } from "./messages/request-body.ts";
import type { HttpRoute } from "./routes/handler.ts";

const TRACEPARENT_PATTERN = /^[0-9a-f]{2}-(?!0{32})([0-9a-f]{32})-[0-9a-f]{16}-[0-9a-f]{2}/;

/** The request pipeline: authenticate, rate-limit, validate, run the handler, serialize. */
export async function handleRouteRequest(
  route: HttpRoute,
  context: Context,
  dependencies: HttpDependencies,
): Promise<Response> {
  const { quotas, scheduler } = dependencies;
  const pinnedCanvases: PinnedCanvases = new Map();
  const caller = { ...(await authenticateRequest(route, context, dependencies)), pinnedCanvases };
  quotas.consumeRequest(caller);
  const meter = await scheduler.admitRequest(createSchedulerKey(caller, context.req.param("id")));
  return runMetered(meter, () => runRouteHandler(route, context, caller, meter, dependencies));
}

async function runRouteHandler(
  route: HttpRoute,
  context: Context,
  caller: Caller & { pinnedCanvases: PinnedCanvases },
  meter: RequestMeter,
  dependencies: HttpDependencies,
): Promise<Response> {
  const { req: request } = context;
  const { limits } = dependencies;
  const { pinnedCanvases } = caller;
  const params = request.param();
  const socket = (context.env?.incoming as IncomingMessage | undefined)?.socket;
  const initialBytesRead = socket?.bytesRead ?? 0;
  const reservation = new InputReservation(limits);
  const admitJson = async (json: Uint8Array): Promise<void> =>
    reservation.reserveBytes(
      await runTimeSliced(scanJsonIncrementally(json, limits.canvasMemoryBytes)),
    );
  let responseJson = "";
  try {
    const query = route.query && parseInput(route.query, request.query());
    const maxBodyBytes = route.hasLargeBody ? limits.canvasBytes : limits.bodyBytes;
    await authorizeBody(route, caller, params.id, dependencies);
    const body =
      route.body && parseInput(route.body, await readJsonBody(context, maxBodyBytes, admitJson));
    const traceId =
      TRACEPARENT_PATTERN.exec(request.header("traceparent") ?? "")?.[1] ??
      randomUUID().replaceAll("-", "");
    const parsedRequest = { caller, params, query, body, traceId, context, admitJson };
    const store = pinEpochs(dependencies.store, pinnedCanvases);
    const response = await route.handle(parsedRequest, { ...dependencies, store });
    if (response instanceof Response) return response;
    const { status, data, headers } = response;
    responseJson = JSON.stringify({ success: true, data });
    return context.body(responseJson, status, { "Content-Type": "application/json", ...headers });
  } finally {
    reservation.releaseAll();
    // Neither count is sufficient alone: the start of a body is read along with the headers, and a
    // chunked body has no Content-Length.
    const requestBytes = Math.max(
      (socket?.bytesRead ?? 0) - initialBytesRead,
      Number(request.header("content-length")) || 0,
    );
    const workMs =
      workEstimates.estimateRequestMs(requestBytes + responseJson.length) +
      (route.responseContentTypes ? workEstimates.fileMs : 0);
    meter.finish(route.isPassThrough ? workEstimates.estimateRequestMs(0) : workMs);
  }
}

/** Rejects a caller before the body is read. The handler authorizes the specific action. */
async function authorizeBody(
  route: HttpRoute,
  caller: Caller,
  canvasId: string | undefined,
  { rooms }: HttpDependencies,
): Promise<void> {
  if (route.operationId === "createCanvas") assertMayCreateCanvases(caller);
  else if (route.body && canvasId !== undefined && route.path.startsWith("/api/canvas/"))
    await rooms.getAuthorizedRecord(caller, canvasId, route.hasLargeBody ? "edit" : "read");
}

function authenticateRequest(
  route: HttpRoute,
  context: Context,
  { authenticate, secret }: HttpDependencies,
): Promise<Caller> {
  const ticket = route.acceptsTicket && context.req.query("ticket");
  return ticket === undefined
    ? authenticate(getBearerToken(context))
    : verifyAssetTicket(secret, ticket);
}
