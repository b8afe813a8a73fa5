#!/usr/bin/env node
import { createRequire } from "node:module";
import { GessoError } from "@gesso/protocol";
import { Command } from "commander";
import { createCompactCommand } from "./commands/compact.ts";
import { createExportCommand } from "./commands/export.ts";
import { createImportCommand } from "./commands/import.ts";
import { createLogCommand } from "./commands/log.ts";
import { createMcpCommand } from "./commands/mcp.ts";
import { createServeCommand } from "./commands/serve.ts";
import { createTokenCommand } from "./commands/token.ts";
import {
  createBackupCommand,
  createCopyCommand,
  createRestoreCommand,
} from "./commands/transfer.ts";
import {
  createDeleteCommand,
  createTrashCommand,
  createUndeleteCommand,
} from "./commands/trash.ts";
import { createVerifyCommand } from "./commands/verify.ts";
import { deleteUnsetEnvVariables } from "./options/define-command.ts";
import { EXIT_CODES, EXIT_CODES_HELP } from "./terminal/exit-codes.ts";
import { clearProgress, printDiagnostic } from "./terminal/output.ts";

const program = new Command("gesso")
  .description("A shared canvas for people and an agent, on an event log.")
  .version(createRequire(import.meta.url)("gesso/package.json").version)
  .enablePositionalOptions()
  .hook("preSubcommand", (_, command) => deleteUnsetEnvVariables(command))
  .hook("postAction", clearProgress)
  .addHelpText(
    "after",
    `
Examples:
  gesso import Plan.canvas --canvas plan
  gesso serve --sign-in owner
  gesso export plan --out Plan.canvas`,
  )
  .addHelpText("afterAll", EXIT_CODES_HELP);
for (const createCommand of [
  createServeCommand,
  createTokenCommand,
  createMcpCommand,
  createImportCommand,
  createExportCommand,
  createDeleteCommand,
  createTrashCommand,
  createUndeleteCommand,
  createVerifyCommand,
  createLogCommand,
  createBackupCommand,
  createRestoreCommand,
  createCopyCommand,
  createCompactCommand,
])
  program.addCommand(createCommand());

// EPIPE is not a failure: a consumer such as `head` may close the pipe early.
process.stdout.on("error", (error: NodeJS.ErrnoException) =>
  process.exit(error.code === "EPIPE" ? 0 : EXIT_CODES.failure),
);

// No top-level await: a lazily loaded chunk may import this module, which would then deadlock.
program.parseAsync().catch((thrown) => {
  // If cleanup failed too, report the error that stopped the command.
  let error = thrown;
  while (error instanceof SuppressedError) error = error.suppressed;
  const message = `gesso: ${error instanceof Error ? error.message : error}`;
  for (const line of message.split("\n")) printDiagnostic(line);
  const isRetryable = error instanceof GessoError && error.retryable;
  process.exitCode = isRetryable ? EXIT_CODES.retryable : EXIT_CODES.failure;
});
