import type { ApiContract, CHAT_CONTRACT, PathParamName } from "@gesso/protocol";
import type { z } from "zod";
import {
  type CallOptions,
  fillPathParams,
  type HttpRequestOptions,
  type HttpTransport,
} from "./transport.ts";

// The route contracts are imported only as types, so that their schemas stay out of browser bundles.

type ClientContract = ApiContract | typeof CHAT_CONTRACT;

/** The contracts whose path starts with `Prefix`, keyed by method and remaining path. */
type ContractsByEndpoint<Prefix extends string> = {
  [Contract in ClientContract as Contract["path"] extends `${Prefix}${infer Path}`
    ? `${Uppercase<Contract["method"]>} ${Path}`
    : never]: Contract;
};

/** A query schema's input, except that flags are booleans. The transport converts them to text. */
type QueryInput<Schema> = {
  [Name in keyof z.input<Schema>]: z.output<Schema>[Name & keyof z.output<Schema>] extends boolean
    ? boolean
    : z.input<Schema>[Name];
};

/** Makes the option `Name` optional if its value has no required field. */
type RequestOption<Name extends string, Value> =
  Record<never, never> extends Value ? Partial<Record<Name, Value>> : Record<Name, Value>;

type ApiRequest<Contract, Path> = CallOptions &
  Pick<HttpRequestOptions, "idempotent"> &
  ([PathParamName<Path>] extends [never]
    ? unknown
    : { params: Record<PathParamName<Path>, string> }) &
  (Contract extends { query: infer Query } ? RequestOption<"query", QueryInput<Query>> : unknown) &
  (Contract extends { body: infer Body } ? { json: z.input<Body> } : unknown) &
  (Contract extends { hasBinaryBody: true } ? Required<Pick<HttpRequestOptions, "body">> : unknown);

type ApiArguments<Contracts, Method extends string, Path extends string> = [
  method: Method,
  path: Path,
  request: ApiRequest<Contracts[`${Method} ${Path}` & keyof Contracts], Path>,
];

type RoutePath<Contracts, Method extends string, Kind> = {
  [Endpoint in keyof Contracts]: Contracts[Endpoint] extends Kind
    ? Endpoint extends `${Method} ${infer Path}`
      ? Path
      : never
    : never;
}[keyof Contracts];

type ResponseData<Contract> = Contract extends { responses: infer Responses }
  ? z.output<Responses[keyof Responses]>
  : never;

type HttpMethod = Uppercase<ClientContract["method"]>;

/** Sends requests whose path, parameters, body and response are typed by the route's contract. */
interface TypedApi<Contracts> {
  /** Returns the `data` of a JSON response. */
  fetchData<
    Method extends HttpMethod,
    Path extends RoutePath<Contracts, Method, { responses: object }> & string,
  >(
    ...request: ApiArguments<Contracts, Method, Path>
  ): Promise<ResponseData<Contracts[`${Method} ${Path}` & keyof Contracts]>>;
  /** Returns the unread response of a route that sends a file or a stream. */
  fetchFile<
    Method extends HttpMethod,
    Path extends RoutePath<Contracts, Method, { responseContentTypes: object }> & string,
  >(...request: ApiArguments<Contracts, Method, Path>): Promise<Response>;
}

export type ServerApi = TypedApi<ContractsByEndpoint<"">>;
/** Paths are relative to `/api/canvas/:id`. */
export type CanvasApi = TypedApi<ContractsByEndpoint<"/api/canvas/:id">>;

type UntypedRequest = HttpRequestOptions & { params?: Record<string, string> };

/** Wraps a transport. `Api` must match the transport's path prefix. */
export function createTypedApi<Api extends ServerApi | CanvasApi>(transport: HttpTransport): Api {
  const createSender =
    (send: HttpTransport["data" | "raw"]) =>
    (method: string, path: string, request: UntypedRequest) =>
      send(method, fillPathParams(path, request.params), request);
  return { fetchData: createSender(transport.data), fetchFile: createSender(transport.raw) } as Api;
}
