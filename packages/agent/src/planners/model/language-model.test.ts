import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { MockLanguageModelV4 } from "ai/test";
import { expect, test } from "vitest";
import { withModelTimeout } from "./language-model.ts";

// Only `AbortSignal.any()` references the timeout signal, which must keep it from being collected.
test.each([200, 200.5])("a %d ms timeout fires after a garbage collection", async (timeoutMs) => {
  const model = new MockLanguageModelV4({ doStream: { stream: new ReadableStream() } });
  const { signal: abortSignal } = new AbortController();
  await withModelTimeout(model, timeoutMs).doStream({ prompt: [], abortSignal });
  await sleep(1);
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
  await expect.poll(() => model.doStreamCalls[0].abortSignal.reason?.name).toBe("TimeoutError");
});
