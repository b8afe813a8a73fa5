import type { z } from "zod";

/**
 * The definition of one HTTP route. Request validation, the OpenAPI document, the type of the
 * server's handler and the type of the client's call all derive from it.
 */
export interface RouteContract {
  /** Unique among all routes. */
  operationId: string;
  tags: readonly string[];
  method: "get" | "post" | "put" | "patch" | "delete";
  /** Path parameters are written as `:name`. */
  path: string;
  summary: string;
  query?: z.ZodObject;
  /** A POST route that only reads, so it ignores unknown query parameters as a GET route does. */
  isReadOnly?: true;
  /** The schema of a JSON body. An empty body is parsed as `{}`. */
  body?: z.ZodType;
  /** The JSON body can contain a whole canvas, so `limits.canvasBytes` applies to it. */
  hasLargeBody?: true;
  /** The body is a file, which the handler reads itself. */
  hasBinaryBody?: true;
  /** The schema of `data` in the JSON response, for each success status. */
  responses?: { 200?: z.ZodType; 201?: z.ZodType; 202?: z.ZodType };
  /** Instead of `responses`: the media types of a 200 response that is a file or a stream. */
  responseContentTypes?: readonly string[];
  /** The description of each Gesso header of that response. */
  responseHeaders?: Record<string, string>;
  /** The file is streamed unprocessed, so its size does not count as scheduler usage. */
  isPassThrough?: true;
  /** An asset ticket in the `ticket` query parameter can replace the Authorization header. */
  acceptsTicket?: true;
  /** Documents that a system route requires no token. Other routes always require one. */
  isPublic?: true;
}

/** Adds `tag` to each contract, and preserves its literal types. */
export function defineContracts<
  Tag extends string,
  const Contracts extends readonly Omit<RouteContract, "tags">[],
>(tag: Tag, contracts: Contracts): (Contracts[number] & { tags: [Tag] })[] {
  return contracts.map((contract) => ({ ...contract, tags: [tag] }));
}

/** The union of the `:name` parameters in `Path`. */
export type PathParamName<Path> = Path extends `${string}:${infer Name}/${infer Rest}`
  ? Name | PathParamName<Rest>
  : Path extends `${string}:${infer Name}`
    ? Name
    : never;

/** The union of a route's JSON responses, discriminated by `status`. */
export type RouteResponse<Contract> = Contract extends { responses: infer Responses }
  ? {
      [Status in keyof Responses]: { status: Status; data: z.output<Responses[Status]> };
    }[keyof Responses]
  : never;
