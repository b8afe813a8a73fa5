import type { EditRegion } from "./provider.ts";
import { describeRegion } from "./region.ts";

/** Returns prompt lines for `regions`, because an images API accepts one prompt and one mask. */
export function buildRegionInstructions(regions: EditRegion[]): string[] {
  const instructions = regions.flatMap(({ prompt, sourceIndex, ...area }) => {
    const reference = sourceIndex && `Use image ${sourceIndex + 1} as the reference.`;
    const instruction = [prompt, reference].filter(Boolean).join(" ");
    return instruction ? `- ${instruction} (${describeRegion(area)})` : [];
  });
  const hasReferences = regions.some(({ sourceIndex }) => sourceIndex);
  return hasReferences
    ? ["Edit image 1. The others are only references.", ...instructions]
    : instructions;
}
