import { signToken, type TokenOptions } from "@gesso/server";
import type { Command } from "commander";
import {
  createLogStoreOptions,
  createOption,
  createTenantOption,
  parseDurationMs,
} from "../options/common-options.ts";
import { defineCommand } from "../options/define-command.ts";
import { loadSigningSecret, type StorageOptions } from "../storage/open-storage.ts";

export function createTokenCommand(): Command {
  return defineCommand({
    name: "token",
    description: "sign a token and print it",
    options: [
      createOption("--user <name>", "the user that the token identifies").makeOptionMandatory(),
      createOption("--agent <name>", "issue the token to this agent, acting on behalf of --user"),
      createOption("--canvas <id>", "restrict the token to this canvas"),
      createOption(
        "--scope <scope>",
        "read for read-only access, or service for a host application's backend",
      ).choices(["read", "service"]),
      createTenantOption(),
      createOption("--ttl <duration>", "the token's lifetime")
        .argParser(parseDurationMs)
        .default(parseDurationMs("1h"), "1h"),
      ...createLogStoreOptions(),
    ],
    examples: ["gesso token --user owner --agent assistant --canvas demo --ttl 15m"],
  }).action(runTokenCommand);
}

async function runTokenCommand(
  options: Omit<TokenOptions, "secret"> & StorageOptions,
): Promise<void> {
  console.log(await signToken({ ...options, secret: await loadSigningSecret(options) }));
}
