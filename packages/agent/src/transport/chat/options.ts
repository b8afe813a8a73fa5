import { z } from "zod";
import type { ChatModel } from "../../planners/model/language-model.ts";
import type { SessionSettings } from "../../session/settings.ts";

/** The limits of one chat request. */
export interface RunBudget {
  /** The maximum number of model calls. Defaults to 12. */
  steps: number;
  /** The maximum number of tool calls. Defaults to 40. */
  toolCalls: number;
  /** The timeout of the whole run. Defaults to 600,000. */
  timeMs: number;
}

export interface AgentRouteOptions extends Pick<SessionSettings, "media" | "leaseMs" | "onRecord"> {
  /** The chat's language model. Without it, the chat uses the rule-based planner. */
  model?: ChatModel;
  /** The timeout of each model call. Defaults to 120,000. */
  modelTimeoutMs?: number;
  budget?: Partial<RunBudget>;
  /** Receives the internal cause of a failure, which clients do not see. */
  onError?(error: unknown): void;
}

/** Unlike `z.number()`, this accepts `Infinity`. */
const limitSchema = z
  .custom((value) => typeof value === "number" && value >= 0, "expected a non-negative number")
  .optional();
const callbackSchema = z.function().optional();
const createInterfaceSchema = (methodName: string, message: string) =>
  z.custom((value) => typeof Object(value)[methodName] === "function", message).nullish();
const providerSchema = createInterfaceSchema(
  "generate",
  "expected a media provider object with a generate method",
);

export const agentRouteOptionsSchema = z.strictObject({
  model: createInterfaceSchema(
    "doStream",
    "expected an AI SDK language model object, such as the result of createLanguageModel",
  ),
  media: z.strictObject({ image: providerSchema, video: providerSchema }).optional(),
  budget: z
    .strictObject({ steps: limitSchema, toolCalls: limitSchema, timeMs: limitSchema })
    .optional(),
  modelTimeoutMs: limitSchema,
  leaseMs: limitSchema,
  onRecord: callbackSchema,
  onError: callbackSchema,
} satisfies Record<keyof AgentRouteOptions, z.ZodType>);
