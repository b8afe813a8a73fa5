import { expect, test } from "vitest";
import { parsePlan } from "./parse-plan.ts";

test.each([
  [{ operation: "create_text" }, "operation", /create_text_node.*\(received "create_text"\)/],
  [{ operation: "create_slot", slotType: "photo" }, "slotType", /\(received "photo"\)/],
  [{ operation: "create_text_node", txt: "a" }, "text", /txt is not a known field/],
])("the error for %j names the mistake", (fields, path, message) => {
  expect(() => parsePlan({ operationId: "op_1", ...fields })).toThrow(
    expect.objectContaining({
      code: "invalid_input",
      message: expect.stringMatching(message),
      details: { path },
    }),
  );
});
