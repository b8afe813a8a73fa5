import type { ApiContract, PathParamName, RouteContract, RouteResponse } from "@gesso/protocol";
import type { Context } from "hono";
import type { z } from "zod";
import type { Caller } from "../../../auth/caller.ts";
import type { ServiceDependencies } from "../../../services/dependencies.ts";
import type { AdmitJson } from "../messages/request-body.ts";

/** An authenticated request whose query and body have been validated. */
interface ParsedRequest<Params = Record<string, string>, Query = unknown, Body = unknown> {
  caller: Caller;
  params: Params;
  query: Query;
  body: Body;
  /** From the W3C `traceparent` header, or random. */
  traceId: string;
  context: Context;
  admitJson: AdmitJson;
}

type ResponseHeaders = { headers?: Record<string, string> };

/** The handler that a contract requires: it returns one of its JSON responses, or a file. */
type RouteHandler<Contract extends RouteContract> = (
  request: ParsedRequest<
    Record<PathParamName<Contract["path"]>, string>,
    Contract extends { query: infer Query } ? z.output<Query> : undefined,
    Contract extends { body: infer Body } ? z.output<Body> : undefined
  >,
  dependencies: ServiceDependencies,
) => Promise<
  Contract extends { responses: object } ? RouteResponse<Contract> & ResponseHeaders : Response
>;

type ApiTag = ApiContract["tags"][0];

/** One handler for each route that has the tag `Tag`, keyed by `operationId`. */
export type RouteHandlers<Tag extends ApiTag = ApiTag> = {
  [Contract in Extract<
    ApiContract,
    { tags: [Tag] }
  > as Contract["operationId"]]: RouteHandler<Contract>;
};

/** A contract with its handler, after their specific types have been erased. */
export interface HttpRoute extends RouteContract {
  handle(
    request: ParsedRequest,
    dependencies: ServiceDependencies,
  ): Promise<Response | ({ status: 200 | 201 | 202; data: unknown } & ResponseHeaders)>;
}

/** Returns 202 for a change that is pending approval, and 200 for one that has a result. */
export function toProposalResponse<Data extends object>(data: Data) {
  return { status: "approval" in data ? 202 : 200, data } as Data extends { approval: unknown }
    ? { status: 202; data: Data }
    : { status: 200; data: Data };
}
