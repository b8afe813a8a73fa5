import { type ChatPart, type ChatRequest, GessoError } from "@gesso/protocol";
import { EventSourceParserStream } from "eventsource-parser/stream";
import type { CanvasApi } from "./api.ts";
import type { CallOptions } from "./transport.ts";

export function createChatCalls(api: CanvasApi) {
  return {
    /**
     * Sends a message to the agent, and yields the parts of its response as they arrive.
     * @param request The message, the conversation so far, and the selection and viewport.
     * @param call Aborting its `signal` cancels the run, as does exiting the loop.
     */
    async *chat(request: ChatRequest, call: CallOptions = {}): AsyncGenerator<ChatPart, void> {
      const { body } = await api.fetchFile("POST", "/chat", { ...call, json: request });
      const eventReader = (body as NonNullable<typeof body>)
        .pipeThrough(new TextDecoderStream())
        .pipeThrough(new EventSourceParserStream())
        .getReader();
      try {
        for (;;) {
          const event = (await eventReader.read().catch(() => undefined))?.value;
          call.signal?.throwIfAborted();
          if (!event)
            throw new GessoError("unavailable", "The chat response stream ended before [DONE].");
          if (event.data === "[DONE]") return;
          yield JSON.parse(event.data);
        }
      } finally {
        await eventReader.cancel().catch(() => {});
      }
    },
  };
}
