import type { ImageSize, MediaProviders } from "@gesso/agent";
// A separate entry point, so that the rest of the agent is loaded only on the first request.
import { agentRoutes } from "@gesso/agent/routes";
import type { MountedRoute } from "@gesso/protocol";
import { InvalidArgumentError, type Option } from "commander";
import type { Logger } from "pino";
import {
  createIntegerParser,
  createOption,
  parseDurationMs,
  parseHttpUrl,
} from "./common-options.ts";

// API keys come only from environment variables, because any local user can read process arguments.

export interface ImageCliOptions {
  imageModel?: string;
  imageUrl?: string;
  imageSizes?: ImageSize[];
}

export interface AgentCliOptions extends ImageCliOptions {
  model?: string;
  modelUrl?: string;
  modelApi: "openai" | "anthropic";
  runSteps: number;
  runTime: number;
}

export const createImageModelOptions = (): Option[] => [
  createOption(
    "--image-model <name>",
    "the image model; without one, results are placeholder cards",
  ),
  createOption(
    "--image-url <url>",
    "the base URL of the image model's OpenAI-compatible API; the key is GESSO_IMAGE_KEY",
  ).argParser(parseHttpUrl),
  createOption(
    "--image-sizes <list>",
    "the sizes that the image model supports, such as 1024x1024,1536x1024",
  ).argParser(parseImageSizes),
];

export const createAgentOptions = (): Option[] => [
  createOption(
    "--model <name>",
    "the chat's language model; without one, a rule-based planner is used",
  ),
  createOption(
    "--model-url <url>",
    "the base URL of the model's API, including /v1; the key is GESSO_MODEL_KEY",
  ).argParser(parseHttpUrl),
  createOption("--model-api <kind>", "the protocol of --model-url")
    .choices(["openai", "anthropic"])
    .default("openai"),
  ...createImageModelOptions(),
  createOption("--run-steps <number>", "the maximum number of model calls per chat request")
    .argParser(createIntegerParser(100))
    .default(12),
  createOption("--run-time <duration>", "the timeout of one chat request")
    .argParser(parseDurationMs)
    .default(600_000, "10m"),
];

export async function loadMediaProviders({
  imageModel,
  imageUrl,
  imageSizes,
}: ImageCliOptions): Promise<MediaProviders> {
  const endpoint = parseModelEndpoint("--image-model", imageModel, "--image-url", imageUrl);
  const apiKey = process.env.GESSO_IMAGE_KEY;
  return {
    image:
      endpoint &&
      (await import("@gesso/agent")).createOpenAiImageProvider({
        ...endpoint,
        apiKey,
        sizes: imageSizes,
      }),
  };
}

export async function createAgentMounts(
  options: AgentCliOptions,
  logger: Logger,
): Promise<MountedRoute[]> {
  const endpoint = parseModelEndpoint("--model", options.model, "--model-url", options.modelUrl);
  const apiKey = process.env.GESSO_MODEL_KEY;
  return agentRoutes({
    model:
      endpoint &&
      (await import("@gesso/agent")).createLanguageModel({
        ...endpoint,
        api: options.modelApi,
        apiKey,
      }),
    media: await loadMediaProviders(options),
    budget: { steps: options.runSteps || 1, timeMs: options.runTime },
    onRecord: (record) => logger.info(record, `agent ${record.kind}`),
    // Logs only the stack, because an AI SDK error also contains the whole request body.
    onError: (error) =>
      logger.error({ cause: (error as Error).stack ?? error }, "unexpected error in the agent"),
  });
}

/** The URL has no default, so no request goes to a host that the operator did not configure. */
function parseModelEndpoint(
  modelFlag: string,
  model: string | undefined,
  urlFlag: string,
  url?: string,
) {
  if (model && url) return { model, url };
  if (!model && !url) return undefined;
  throw new Error(`${modelFlag} and ${urlFlag} must be set together. Pass both, or neither.`);
}

function parseImageSizes(text: string): ImageSize[] {
  const sizes = text.split(",").map((size) => size.trim());
  if (sizes.every((size) => /^[1-9]\d*x[1-9]\d*$/.test(size))) return sizes as ImageSize[];
  throw new InvalidArgumentError("Expected comma-separated sizes, such as 1024x1024,1536x1024.");
}
