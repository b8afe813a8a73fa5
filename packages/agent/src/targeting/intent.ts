import { z } from "zod";

/** Maps each action to its effect on the target nodes. */
export const ACTION_EFFECTS = {
  generate: "create",
  vary: "create",
  edit: "revise",
  edit_by_annotations: "revise",
  add_text: "create",
  add_slot: "create",
  link: "modify",
  rename: "modify",
  note: "modify",
  rewrite_text: "modify",
  arrange: "modify",
  replace: "destroy",
  delete: "destroy",
  focus: "view",
  compare: "view",
  /** A confirmation such as "this one" or "go ahead", which specifies no action. */
  unclear: "none",
} as const;
export type IntentAction = keyof typeof ACTION_EFFECTS;

const targetReferenceSchema = z.strictObject({
  kind: z
    .enum(["implied", "selected", "left", "right", "nth", "latest", "original", "named"])
    .describe("The user's reference type. `implied` if none."),
  position: z.int().positive().optional().describe("For nth: 1-based, in reading order."),
  name: z.string().optional().describe("For named: the node's title."),
});
export type TargetReference = z.output<typeof targetReferenceSchema>;

export const intentSchema = z.strictObject({
  action: z.enum(Object.keys(ACTION_EFFECTS) as [IntentAction, ...IntentAction[]]),
  target: targetReferenceSchema.default({ kind: "implied" }),
  all: z.boolean().optional().describe("The user said all, each, or in a batch."),
});

/** A user request in structured, language-independent form. */
export type Intent = z.output<typeof intentSchema>;
