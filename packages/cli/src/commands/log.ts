import { type LogEvent, requireRevision, scanEvents, toLogEntry } from "@gesso/server";
import type { Command } from "commander";
import {
  createJsonOption,
  createLogStoreOptions,
  createOption,
  createTenantOption,
} from "../options/common-options.ts";
import { defineCommand } from "../options/define-command.ts";
import { requireCanvasRecord } from "../storage/find-canvas.ts";
import { openStorage, type StorageOptions } from "../storage/open-storage.ts";
import { printJson, printLine } from "../terminal/output.ts";

type LogOptions = StorageOptions & {
  tenant?: string;
  after?: string;
  actor?: string;
  node?: string;
  operation?: string;
  json?: boolean;
};

export function createLogCommand(): Command {
  return defineCommand({
    name: "log",
    description: "print a canvas's events, oldest first",
    argument: ["<canvas>", "the canvas id"],
    options: [
      createOption("--after <revision>", "only events after this revision"),
      createOption("--actor <name>", "only events by this person or agent"),
      createOption("--node <id>", "only events that changed this node"),
      createOption("--operation <id>", "only events with this operation id"),
      createTenantOption(),
      ...createLogStoreOptions(),
      createJsonOption(),
    ],
    examples: ["gesso log demo --actor assistant --json"],
  }).action(runLogCommand);
}

async function runLogCommand(id: string, options: LogOptions): Promise<void> {
  await using storage = await openStorage(options, "read");
  const { store } = storage;
  const record = await requireCanvasRecord(store, id, options.tenant);
  const after = options.after
    ? (await requireRevision(store, record, options.after, "--after")).seq
    : 0;
  const filter = { actor: options.actor, nodeId: options.node, operationId: options.operation };
  for await (const event of scanEvents(store, record.key, {
    after,
    until: record.head.seq,
    ...filter,
  })) {
    if (options.json) printJson(toLogEntry(event));
    else printLine(formatEvent(event));
  }
}

const MAX_PRINTED_NODE_IDS = 3;

function formatEvent(event: LogEvent): string {
  const {
    seq,
    at,
    canvasRevision = String(seq),
    kind,
    person,
    agent,
    operationId,
    nodeIds,
  } = toLogEntry(event);
  const { detail } = event;
  const overflowText =
    nodeIds.length > MAX_PRINTED_NODE_IDS
      ? ` and ${nodeIds.length - MAX_PRINTED_NODE_IDS} more`
      : "";
  const columns = [
    canvasRevision.padEnd(22),
    at,
    agent ? `${agent} for ${person}` : person,
    kind,
    "plan" in detail && detail.plan.operation,
    operationId,
    "state" in detail && detail.state,
    "user" in detail && `${detail.user}: ${detail.role ?? "removed"}`,
    nodeIds.slice(0, MAX_PRINTED_NODE_IDS).join(", ") + overflowText,
  ];
  return columns.filter(Boolean).join("  ");
}
