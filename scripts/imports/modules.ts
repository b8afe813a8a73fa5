import { globSync, readFileSync } from "node:fs";
import { join, posix, sep } from "node:path";
import { parseSync, Visitor } from "rolldown/utils";

export interface SourceModule {
  /** Relative to the project root, with forward slashes. */
  path: string;
  /** Paths of the project files that it imports, including type-only and dynamic imports. */
  importedPaths: string[];
  /** Names that it defines and exports. Re-exports do not count. */
  definedExports: string[];
}

const SOURCE_FILES = ["{packages,apps}/*/src/**/*.{ts,tsx}", "{bench,scripts}/**/*.ts"];
const EXCLUDED_FILES = ["**/node_modules", "**/*.test.*"];

/** Parses every source file under `root`. Workspace packages resolve through tsconfig's `paths`. */
export function loadSourceModules(root: string): SourceModule[] {
  const tsconfig = JSON.parse(readFileSync(join(root, "tsconfig.json"), "utf8"));
  const aliases: Record<string, string[]> = tsconfig.compilerOptions.paths;
  return globSync(SOURCE_FILES, { cwd: root, exclude: EXCLUDED_FILES })
    .map((file) => file.replaceAll(sep, "/"))
    .sort()
    .map((path) => {
      const { specifiers, definedExports } = parseModule(join(root, path));
      const importedPaths = specifiers.flatMap((specifier) =>
        specifier.startsWith(".")
          ? posix.join(posix.dirname(path), specifier)
          : (aliases[specifier]?.map(posix.normalize) ?? []),
      );
      return { path, importedPaths, definedExports };
    });
}

function parseModule(file: string): { specifiers: string[]; definedExports: string[] } {
  const { program, module } = parseSync(file, readFileSync(file, "utf8"));
  const specifiers: string[] = [];
  const collectSpecifier = ({ source }: { source: object | null }): void => {
    if (source && "value" in source) specifiers.push(String(source.value));
  };
  new Visitor({
    ImportDeclaration: collectSpecifier,
    ImportExpression: collectSpecifier,
    TSImportType: collectSpecifier,
    ExportAllDeclaration: collectSpecifier,
    ExportNamedDeclaration: collectSpecifier,
  }).visit(program);
  const definedExports = module.staticExports
    .flatMap(({ entries }) => entries)
    .flatMap((entry) => (entry.moduleRequest ? [] : (entry.exportName.name ?? [])));
  return { specifiers, definedExports: [...new Set(definedExports)] };
}
