import type { Command } from "commander";
import {
  connectToServer,
  createServerTargetOptions,
  type ServerTarget,
} from "../client/connect.ts";
import { createJsonOption, createOption } from "../options/common-options.ts";
import { defineCommand } from "../options/define-command.ts";
import { printJson, printLine } from "../terminal/output.ts";

type TrashOptions = ServerTarget & { permanent?: boolean; epoch?: string; json?: boolean };

const createEpochOption = () =>
  createOption("--epoch <epoch>", "one of the canvases that have had this id, from `gesso trash`");

export function createDeleteCommand(): Command {
  return defineCommand({
    name: "delete",
    description: "move a canvas to the trash for 30 days",
    argument: ["<canvas>", "the canvas id"],
    options: [
      createOption("--permanent", "erase it with its history and assets, also from the trash"),
      createEpochOption(),
      ...createServerTargetOptions(),
      createJsonOption(),
    ],
    examples: ["gesso delete demo"],
  }).action(runDeleteCommand);
}

async function runDeleteCommand(id: string, options: TrashOptions): Promise<void> {
  const { permanent, epoch } = options;
  await using connection = await connectToServer(options, {
    user: "gesso delete",
    scope: "service",
  });
  await connection.client.canvas(id).delete({ permanent, epoch });
  if (options.json) printJson({ id, state: permanent ? "erased" : "trashed" });
  else printLine(`${id}: ${permanent ? "erased" : "moved to the trash"}`);
}

export function createUndeleteCommand(): Command {
  return defineCommand({
    name: "undelete",
    description: "bring a canvas back from the trash",
    argument: ["<canvas>", "the canvas id"],
    options: [createEpochOption(), ...createServerTargetOptions(), createJsonOption()],
    examples: ["gesso undelete demo"],
  }).action(runUndeleteCommand);
}

async function runUndeleteCommand(id: string, options: TrashOptions): Promise<void> {
  await using connection = await connectToServer(options, {
    user: "gesso undelete",
    scope: "service",
  });
  await connection.client.canvas(id).undelete({ epoch: options.epoch });
  if (options.json) printJson({ id, state: "undeleted" });
  else printLine(`${id}: undeleted`);
}

export function createTrashCommand(): Command {
  return defineCommand({
    name: "trash",
    description: "list the canvases in the trash",
    options: [...createServerTargetOptions(), createJsonOption()],
    examples: ["gesso trash --json"],
  }).action(runTrashCommand);
}

async function runTrashCommand(options: TrashOptions): Promise<void> {
  await using connection = await connectToServer(options, {
    user: "gesso trash",
    scope: "service",
  });
  let cursor: string | undefined;
  do {
    const { canvases, nextCursor } = await connection.client.listTrash({ after: cursor });
    for (const canvas of canvases) {
      const { id, epoch, deletedBy, expiresAt, title } = canvas;
      if (options.json) printJson(canvas);
      else
        printLine(`${id}  epoch ${epoch}  deleted by ${deletedBy}  expires ${expiresAt}  ${title}`);
    }
    cursor = nextCursor ?? undefined;
  } while (cursor);
}
