import type { NodeDetail } from "@gesso/protocol";
import type { ToolCall } from "../execution/tool-call.ts";
import { PLACEHOLDER_LABEL } from "../media/placeholder.ts";
import type { Session } from "../session/session.ts";
import type { GeneratedMedia } from "./media-generation.ts";

const MAX_TITLE_LENGTH = 200;

/**
 * Returns a function that titles each revision after its source: "Hero v2", then "Hero v3". Version
 * numbers count all revisions of an original, including deleted ones. Lineage is fetched up front,
 * so that a failed request cannot discard a paid provider result.
 */
export async function createVersionTitleGenerator(
  { canvas }: Session,
  { signal }: ToolCall,
  sources: NodeDetail[],
): Promise<(source: NodeDetail, result: GeneratedMedia) => string> {
  const originalIds = new Set(sources.map(({ id, originalId }) => originalId ?? id));
  const lineages = await Promise.all([...originalIds].map((id) => canvas.lineage(id, { signal })));
  const existingVersions = [
    ...sources.map(({ untrusted }) => untrusted),
    ...lineages.flatMap((lineage) => lineage.revisions),
  ];
  const maxVersionByName = new Map<string, number>();
  for (const { name, version } of existingVersions.map(({ title }) => parseVersionTitle(title))) {
    maxVersionByName.set(name, Math.max(version, maxVersionByName.get(name) ?? 1));
  }
  return (source, { metadata }) => {
    const { name: sourceName } = parseVersionTitle(source.untrusted.title);
    const name = sourceName === PLACEHOLDER_LABEL && !metadata.placeholder ? "" : sourceName;
    const version = (maxVersionByName.get(name) ?? 1) + 1;
    maxVersionByName.set(name, version);
    return `${name} v${version}`.trimStart();
  };
}

function parseVersionTitle(title = ""): { name: string; version: number } {
  const versionMatch = /(?:^| )v(\d{1,6})$/.exec(title);
  const name = title.slice(0, versionMatch?.index).slice(0, MAX_TITLE_LENGTH).toWellFormed();
  return { name, version: Number(versionMatch?.[1] ?? 1) };
}
