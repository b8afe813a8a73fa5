import { type ErrorBody, GessoError } from "@gesso/protocol";

export async function readResponseData(response: Response): Promise<unknown> {
  if (!response.headers.get("content-type")?.includes("json"))
    throw createUnexpectedResponseError(response);
  return ((await response.json()) as { data: unknown }).data;
}

export async function readResponseError(response: Response): Promise<GessoError> {
  const body: { error?: ErrorBody } | undefined = await response.json().catch(() => undefined);
  return body?.error?.code ? deserializeError(body.error) : createUnexpectedResponseError(response);
}

export function deserializeError({ code, message, details }: ErrorBody): GessoError {
  return new GessoError(code, message, details);
}

/** For a response that is not in Gesso's format, such as a proxy's error page. */
function createUnexpectedResponseError({ status, url }: Response): GessoError {
  const code =
    status >= 500 ? "unavailable" : ({ 413: "too_large", 429: "rate_limited" } as const)[status];
  const message = `${url} returned status ${status} with a body that is not a Gesso response.`;
  return new GessoError(code ?? "not_found", code ? message : `${message} Check the url option.`);
}

export function createNetworkError(serverUrl: string, cause: unknown): GessoError {
  const reason =
    cause instanceof Error ? ((cause.cause as Error)?.message ?? cause.message) : cause;
  return new GessoError("unavailable", `Request to ${serverUrl} failed: ${reason}`, undefined, {
    cause,
  });
}
