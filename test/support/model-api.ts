import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/**
 * Starts a mock provider API. Each request consumes the next `script` entry, and the last repeats.
 * An entry is an error status, "hang", a value for `sendResponse`, or a function that returns one.
 */
export async function startMockApi(script, sendResponse) {
  const requests = [];
  const server = createServer(async (incomingMessage, response) => {
    const { url: path, headers } = incomingMessage;
    const content = new Response(await buffer(incomingMessage), { headers });
    const isForm = headers["content-type"].startsWith("multipart");
    const request = { path, headers, body: await (isForm ? content.formData() : content.json()) };
    const scriptEntry = script[Math.min(requests.push(request), script.length) - 1];
    const reply = await (typeof scriptEntry === "function" ? scriptEntry(request) : scriptEntry);
    if (reply === "hang") return;
    if (typeof reply !== "number") return sendResponse(response, reply, request);
    response.writeHead(reply, { "content-type": "application/json", "retry-after-ms": "1" });
    const error = { type: "api_error", message: "No, for the key sk-secret." };
    response.end(JSON.stringify({ type: "error", error }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/v1`, requests };
}

const serializeToolArguments = ({ input = {} }) =>
  typeof input === "string" ? input : JSON.stringify(input);

/** Each streams a `{text}` or `{tool, input}` reply. A string `input` is sent unserialized. */
export const chatResponders = {
  openai(response, reply, { body }) {
    const call = {
      index: 0,
      id: "call_0",
      type: "function",
      function: { name: reply.tool, arguments: "" },
    };
    const deltas = reply.tool
      ? [
          { tool_calls: [call] },
          { tool_calls: [{ index: 0, function: { arguments: serializeToolArguments(reply) } }] },
        ]
      : [{ content: reply.text }];
    const choices = [
      ...[{ role: "assistant" }, ...deltas].map((delta) => ({ delta, finish_reason: null })),
      { delta: {}, finish_reason: reply.tool ? "tool_calls" : "stop" },
    ];
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const choice of choices) {
      const chunk = {
        id: "c",
        object: "chat.completion.chunk",
        choices: [{ index: 0, ...choice }],
      };
      response.write(`data: ${JSON.stringify(chunk)}\n\n`);
    }
    if (body.stream_options?.include_usage) {
      const usage = { prompt_tokens: 3, completion_tokens: 1 };
      response.write(`data: ${JSON.stringify({ id: "c", choices: [], usage })}\n\n`);
    }
    response.end("data: [DONE]\n\n");
  },
  anthropic(response, reply, { body }) {
    const usage = { input_tokens: 3, output_tokens: 1 };
    const [block, delta] = reply.tool
      ? [
          { type: "tool_use", id: `toolu_${body.messages.length}`, name: reply.tool, input: {} },
          { type: "input_json_delta", partial_json: serializeToolArguments(reply) },
        ]
      : [
          { type: "text", text: "" },
          { type: "text_delta", text: reply.text },
        ];
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of [
      {
        type: "message_start",
        message: { id: "m", role: "assistant", model: body.model, content: [], usage },
      },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      {
        type: "message_delta",
        delta: { stop_reason: reply.tool ? "tool_use" : "end_turn" },
        usage,
      },
      { type: "message_stop" },
    ]) {
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  },
};

/** Writes an OpenAI images API response that contains `files` as base64. */
export function sendImagesResponse(response, files) {
  response.writeHead(200, { "content-type": "application/json" });
  const data = files.map((bytes) => ({ b64_json: bytes.toString("base64") }));
  response.end(JSON.stringify({ created: 1, data }));
}
