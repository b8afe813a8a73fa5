import { posix } from "node:path";
import type { SourceModule } from "./modules.ts";

type Import = { from: string; to: string };

/** Returns one message for each cycle, layer violation and export with several definitions. */
export function findViolations(
  modules: SourceModule[],
  layers: Record<string, string[]>,
): string[] {
  const imports = modules.flatMap(({ path, importedPaths }) =>
    importedPaths.map((to) => ({ from: path, to })),
  );
  return [
    ...new Set([
      ...findCycles(imports, toSiblingImport),
      ...findCycles(imports, toDirectoryImport),
      ...imports.flatMap((fileImport) => findLayerViolation(fileImport, layers) ?? []),
      ...findDuplicateExports(modules),
    ]),
  ];
}

/** Lifts an import to the two entries (files or subtrees) of the deepest directory that holds both ends. */
function toSiblingImport({ from, to }: Import): Import {
  const [fromSegments, toSegments] = [from.split("/"), to.split("/")];
  const depth = fromSegments.findIndex((segment, index) => segment !== toSegments[index]) + 1;
  return { from: fromSegments.slice(0, depth).join("/"), to: toSegments.slice(0, depth).join("/") };
}

/** Lifts an import to the directories of its ends, which also relates a directory to its subdirectories. */
function toDirectoryImport({ from, to }: Import): Import {
  return { from: posix.dirname(from), to: posix.dirname(to) };
}

/** Searches the graph of lifted imports depth first, and reports the cycle that each back edge closes. */
function findCycles(imports: Import[], lift: (fileImport: Import) => Import): string[] {
  const edges = imports
    .map((fileImport) => ({ ...lift(fileImport), fileImport }))
    .filter(({ from, to }) => from !== to);
  const edgesBySource = Map.groupBy(edges, ({ from }) => from);
  const finishedVertices = new Set<string>();
  const messages: string[] = [];

  function visitVertex(vertex: string, stack: typeof edges): void {
    const cycleStart = stack.findIndex(({ from }) => from === vertex);
    if (cycleStart >= 0) {
      const cycle = stack.slice(cycleStart);
      const vertices = [...cycle.map(({ from }) => from), vertex].join(" -> ");
      const causes = cycle.map(({ fileImport }) => `\n  ${formatImport(fileImport)}`);
      messages.push(`Import cycle: ${vertices}${causes.join("")}`);
      return;
    }
    if (finishedVertices.has(vertex)) return;
    const edgeByTarget = new Map(edgesBySource.get(vertex)?.map((edge) => [edge.to, edge]));
    for (const edge of edgeByTarget.values()) visitVertex(edge.to, [...stack, edge]);
    finishedVertices.add(vertex);
  }

  for (const vertex of edgesBySource.keys()) visitVertex(vertex, []);
  return messages;
}

function findLayerViolation(
  fileImport: Import,
  layers: Record<string, string[]>,
): string | undefined {
  const { from, to } = toSiblingImport(fileImport);
  const order = layers[posix.dirname(from)];
  if (!order) return undefined;
  // A file directly in the directory composes the layers, so it is above all of them.
  const getRank = (entry: string, file: string): number =>
    entry === file ? order.length : order.indexOf(posix.basename(entry));
  const [fromRank, toRank] = [getRank(from, fileImport.from), getRank(to, fileImport.to)];
  if (fromRank < 0 || toRank < 0)
    return `${fromRank < 0 ? from : to} is not listed in scripts/imports/layers.ts`;
  return fromRank < toRank ? `Import from a higher layer: ${formatImport(fileImport)}` : undefined;
}

function findDuplicateExports(modules: SourceModule[]): string[] {
  const definitions = modules.flatMap(({ path, definedExports }) =>
    definedExports.map((name) => ({ name, path })),
  );
  return [...Map.groupBy(definitions, ({ name }) => name)]
    .filter(([, group]) => group.length > 1)
    .map(
      ([name, group]) => `Export ${name} is defined in ${group.map(({ path }) => path).join(", ")}`,
    );
}

function formatImport({ from, to }: Import): string {
  return `${from} imports ${to}`;
}
