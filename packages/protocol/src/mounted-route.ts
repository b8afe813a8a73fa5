import { chatRequestSchema } from "./chat.ts";
import type { RouteContract } from "./routes/contract.ts";

/** A request to a mounted route. The server has verified `token` and validated `body`. */
export interface MountedRequest {
  request: Request;
  params: Record<string, string>;
  body: unknown;
  token: string;
  /** The URL of the server that received the request. */
  serverUrl: string;
}

/**
 * An additional route that a server hosts for in-process client code, such as the agent. It has no
 * access to the server's internals, and can only call the API with the caller's token.
 */
export interface MountedRoute
  extends Pick<RouteContract, "operationId" | "tags" | "path" | "summary" | "query" | "body"> {
  method: "get" | "post" | "delete";
  /** The media types of a successful response. */
  responseContentTypes: readonly string[];
  /** A thrown `GessoError` becomes an error response, as on any other route. */
  handle(request: MountedRequest): Promise<Response>;
}

/** Shared by the agent, which mounts this route, and by the client. */
export const CHAT_CONTRACT = {
  operationId: "sendChatMessage",
  tags: ["agent"],
  method: "post",
  path: "/api/canvas/:id/chat",
  summary: "Send a message to the agent. Closing the UI message stream cancels the run",
  body: chatRequestSchema,
  responseContentTypes: ["text/event-stream"],
} as const satisfies RouteContract;
