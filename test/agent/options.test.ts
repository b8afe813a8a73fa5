import { agentRoutes, canvasToolSet, createLanguageModel } from "@gesso/agent";
import { expect, test } from "vitest";

const modelSettings = { api: "openai", url: "http://127.0.0.1:8000/v1", model: "local" };

test.each([
  [{ onFault() {} }, /^onFault is not a known field .*onError/],
  [{ model: "gpt" }, /^model .*createLanguageModel.*received "gpt"/],
  [{ model: Promise.resolve() }, /^model .*language model object/],
  [{ budget: { step: 3 } }, /^budget\.step is not a known field/],
  [{ media: { images: {} } }, /^media\.images is not a known field/],
  [{ media: { image: "dall-e" } }, /^media\.image .*media provider object/],
  [{ modelTimeoutMs: "1s" }, /^modelTimeoutMs .*number/],
  [{ onRecord: true }, /^onRecord .*function/],
])("agentRoutes rejects the options %o", (options, message) => {
  expect(() => agentRoutes(options)).toThrow(message);
});

test("agentRoutes accepts a model, undefined options and an unlimited budget", () => {
  const model = createLanguageModel(modelSettings);
  const options = { model, media: { image: undefined }, budget: { toolCalls: Infinity } };
  expect(agentRoutes(options)).toHaveLength(agentRoutes().length);
});

test.each([
  [{ api: "opnai" }, /^api .*"openai"\|"anthropic" \(received "opnai"\)/],
  [{ url: "localhost:8000" }, /^url .*HTTP/],
  [{ model: undefined }, /^model /],
  [{ key: "abc" }, /^key is not a known field .*apiKey/],
])("createLanguageModel rejects the settings %o", (settings, message) => {
  expect(() => createLanguageModel({ ...modelSettings, ...settings })).toThrow(message);
});

test.each([Promise.resolve({}), undefined, {}])(
  "canvasToolSet rejects the session %o",
  (session) => {
    expect(() => canvasToolSet(session)).toThrow(
      "session must be the result of `await openSession",
    );
  },
);
