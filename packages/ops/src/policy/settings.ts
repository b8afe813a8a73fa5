import { hashJson } from "@gesso/canvas-doc";
import { parseInput, RISK_TIERS, WRITEBACK_MODES } from "@gesso/protocol";
import { z } from "zod";
import { ALL_OPERATIONS } from "../operations/registry.ts";

/** Increment this whenever the rules in `policy.ts` change. */
const RULES_VERSION = 2;
const MAX_BULK_THRESHOLD = 20;

export const operationNameSchema = z.enum(ALL_OPERATIONS.map(({ name }) => name));

/** Settings can only restrict the policy: none allows an agent more than the defaults do. */
const policySettingsSchema = z.strictObject({
  disabledOperations: z.array(operationNameSchema).default([]),
  minimumTiers: z.partialRecord(operationNameSchema, z.enum(RISK_TIERS)).default({}),
  bulkThreshold: z.int().min(0).max(MAX_BULK_THRESHOLD).default(MAX_BULK_THRESHOLD),
  approvalTtlMs: z
    .int()
    .positive()
    .max(7 * 86_400_000)
    .default(15 * 60_000),
  canvasAgentOperationProtocolEnabled: z.boolean().default(true),
  canvasAgentWritebackMode: z.enum(WRITEBACK_MODES).default("operation_authoritative"),
  canvasAgentSlotEnabled: z.boolean().default(true),
  canvasAgentViewOperationEnabled: z.boolean().default(true),
  canvasAgentAnnotationEditEnabled: z.boolean().default(true),
});

export type PolicySettings = z.input<typeof policySettingsSchema>;
export type Policy = z.output<typeof policySettingsSchema> & { version: string };

/** Validates `input` and applies defaults. `version` identifies both the rules and the settings. */
export function createPolicy(input: PolicySettings = {}): Policy {
  const settings = parseInput(policySettingsSchema, input);
  return { ...settings, version: `${RULES_VERSION}-${hashJson(settings).slice(0, 8)}` };
}

/** Returns whether `version` was made from the settings of `policy`, under any version of the rules. */
export function hasSameSettings(policy: Policy, version: string): boolean {
  return version.split("-")[1] === policy.version.split("-")[1];
}

/** Returns why `policy` disables `operation` for agents, or `undefined` if it is enabled. */
export function getDisabledReason(policy: Policy, operation: string): string | undefined {
  if (!policy.canvasAgentOperationProtocolEnabled) return "agent operations are turned off";
  if (policy.disabledOperations.includes(operation)) return `${operation} is turned off`;
  if (!policy.canvasAgentSlotEnabled && operation.endsWith("_slot"))
    return "slots are turned off for agents";
  if (!policy.canvasAgentAnnotationEditEnabled && operation === "add_annotation") {
    return "annotations are turned off for agents";
  }
  return undefined;
}
