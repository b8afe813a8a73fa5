import { gate } from "../targeting/gate.ts";
import { intentSchema } from "../targeting/intent.ts";
import { defineTool } from "./tool.ts";

export const resolveTargetTool = defineTool({
  name: "resolve_target",
  description:
    "Resolves “the left one”, “the second”, “the latest result” or “the original” to node ids, and returns whether to proceed or ask for clarification.",
  fields: intentSchema.shape,
  effect: "read",
  async run(intent, session, { signal }) {
    const scene = await session.scene(signal);
    const { targets, ...gateResult } = gate(intent, scene);
    const nodeIds = targets.nodes.map(({ id }) => id);
    const candidates = "candidates" in gateResult ? gateResult.candidates.slice(0, 20) : undefined;
    return { ...gateResult, nodeIds, candidates: candidates?.map(({ id }) => id) };
  },
});
