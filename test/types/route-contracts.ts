// Compile-time tests: `tsc` fails if a line marked `@ts-expect-error` compiles. Nothing here runs.

import type { CanvasSummary, MemberList } from "@gesso/protocol";
import type { CanvasApi } from "../../packages/client-adapter/src/http/api.ts";
import type { RouteHandlers } from "../../packages/server/src/transport/http/routes/handler.ts";

declare const api: CanvasApi;
declare const memberList: MemberList;
declare const canvasSummary: CanvasSummary;

export const validHandlers: Partial<RouteHandlers> = {
  listMembers: async () => ({ status: 200, data: memberList }),
  renameCanvas: async ({ params, body }) => ({
    status: 200,
    data: { ...canvasSummary, id: params.id, title: body.title },
  }),
  getAsset: async () => new Response(),
};

export const invalidHandlers: Partial<RouteHandlers> = {
  // @ts-expect-error The data belongs to another route.
  listMembers: async () => ({ status: 200, data: canvasSummary }),
  // @ts-expect-error The contract's status is 201.
  createCanvas: async () => ({ status: 200, data: canvasSummary }),
  // @ts-expect-error A JSON route cannot bypass its schema with a raw response.
  removeMember: async () => new Response(),
  // @ts-expect-error A file route cannot return JSON data.
  getAsset: async () => ({ status: 200, data: memberList }),
  // @ts-expect-error The path has no `user` parameter.
  deleteCanvas: async ({ params }) => ({ status: 200, data: { id: params.user } }),
  // @ts-expect-error The body has no `name` field.
  renameCanvas: async ({ body }) => ({ status: 200, data: { ...canvasSummary, title: body.name } }),
};

// @ts-expect-error `decideApproval` has no handler.
export const incompleteHandlers: RouteHandlers<"approvals"> = {
  listApprovals: async () => ({ status: 200, data: { approvals: [] } }),
};

export async function checkClientCalls(): Promise<void> {
  const params = { user: "alice" };
  const json = { role: "viewer" } as const;
  (await api.fetchData("PUT", "/members/:user", { params, json })) satisfies MemberList;
  await api.fetchFile("GET", "/export", { query: { labels: true, maxSize: 100 } });

  // @ts-expect-error The response is a member list.
  (await api.fetchData("GET", "/members", {})) satisfies CanvasSummary;
  // @ts-expect-error No route has this path.
  await api.fetchData("GET", "/member", {});
  // @ts-expect-error The path does not support this method.
  await api.fetchData("POST", "/members", {});
  // @ts-expect-error The path parameter is missing.
  await api.fetchData("PUT", "/members/:user", { json });
  // @ts-expect-error The body is missing.
  await api.fetchData("PUT", "/members/:user", { params });
  // @ts-expect-error "admin" is not a role.
  await api.fetchData("PUT", "/members/:user", { params, json: { role: "admin" } });
  // @ts-expect-error The query parameter `from` is required.
  await api.fetchData("GET", "/diff", { query: { to: "1-abc" } });
  // @ts-expect-error `limit` is a number.
  await api.fetchData("GET", "/events", { query: { limit: "ten" } });
  // @ts-expect-error The route returns a file.
  await api.fetchData("GET", "/export", {});
}
