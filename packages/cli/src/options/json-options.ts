import { readFileSync } from "node:fs";
import { parseJsonFile } from "@gesso/canvas-doc";
import { createPolicy, type PolicySettings } from "@gesso/ops";
import { parseInput } from "@gesso/protocol";
import { type Limits, limitsSchema } from "@gesso/server";
import { InvalidArgumentError } from "commander";

/**
 * Parses `argument` as inline JSON if it starts with `{`, and otherwise as the path of a JSON file.
 */
export function readJsonArgument(argument: string): unknown {
  return parseJsonFile(argument.trimStart().startsWith("{") ? argument : readFileSync(argument));
}

function createJsonArgumentParser<T>(validate: (settings: T) => unknown): (argument: string) => T {
  return (argument) => {
    try {
      const settings = readJsonArgument(argument) as T;
      validate(settings);
      return settings;
    } catch (error) {
      throw new InvalidArgumentError((error as Error).message);
    }
  };
}

export const parsePolicyArgument = createJsonArgumentParser<PolicySettings>(createPolicy);

export const parseLimitsArgument = createJsonArgumentParser<Partial<Limits>>((limits) =>
  parseInput(limitsSchema, limits),
);
