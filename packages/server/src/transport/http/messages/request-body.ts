import { GessoError } from "@gesso/protocol";
import type { Context } from "hono";
import { bodyLimit } from "hono/body-limit";

/** Rejects if the server cannot afford to parse `json`. Otherwise reserves memory for the request. */
export type AdmitJson = (json: Uint8Array) => Promise<void>;

/** Rejects a body over `maxBytes` by its Content-Length or, if it has none, while reading it. */
async function readTextBody(
  context: Context,
  maxBytes: number,
  admitJson: AdmitJson,
): Promise<string> {
  const throwTooLarge = (): never => {
    throw createBodyTooLargeError(maxBytes);
  };
  const contentLength = context.req.header("content-length");
  if (contentLength === undefined)
    await bodyLimit({ maxSize: maxBytes, onError: throwTooLarge })(context, async () => {});
  else if (Number(contentLength) > maxBytes) throwTooLarge();
  const bytes = new Uint8Array(await context.req.arrayBuffer());
  await admitJson(bytes);
  return new TextDecoder().decode(bytes);
}

export async function readJsonBody(
  context: Context,
  maxBytes: number,
  admitJson: AdmitJson,
): Promise<unknown> {
  const text = await readTextBody(context, maxBytes, admitJson);
  try {
    return text ? JSON.parse(text) : {};
  } catch (error) {
    throw new GessoError(
      "invalid_input",
      `Request body is not valid JSON: ${(error as Error).message}.`,
      { path: "body" },
    );
  }
}

/** Yields a binary body's chunks. Stopping early leaves the socket open for an error response. */
export async function* streamBody(context: Context): AsyncIterable<Uint8Array> {
  if (/^multipart\//i.test(context.req.header("content-type") ?? "")) {
    const message =
      "Multipart bodies are not supported. Send the file's content as the request body.";
    throw new GessoError("invalid_input", message, { path: "body" });
  }
  const reader = context.req.raw.body?.getReader();
  let receivedBytes = 0;
  try {
    for (let result = await reader?.read(); result?.value; result = await reader?.read()) {
      receivedBytes += result.value.length;
      yield result.value;
    }
  } catch (cause) {
    const message = `Request body ended after ${receivedBytes} bytes. Retry the request.`;
    throw new GessoError("invalid_input", message, {}, { cause });
  }
}

/** Reads a JSON or JSON Lines file without parsing it. */
export async function readJsonFileBody(
  context: Context,
  maxBytes: number,
  admitJson: AdmitJson,
): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let receivedBytes = 0;
  if (Number(context.req.header("content-length")) > maxBytes)
    throw createBodyTooLargeError(maxBytes);
  for await (const chunk of streamBody(context)) {
    receivedBytes += chunk.length;
    if (receivedBytes > maxBytes) throw createBodyTooLargeError(maxBytes);
    chunks.push(chunk);
  }
  const file = Buffer.concat(chunks);
  await admitJson(file);
  return file;
}

function createBodyTooLargeError(maxBytes: number): GessoError {
  return new GessoError("too_large", `Request body exceeds the limit of ${maxBytes} bytes.`);
}
