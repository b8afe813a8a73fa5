// Writes dist/types. The workspace packages ship as one, so imports of them become relative paths.
import { execFileSync } from "node:child_process";
import { globSync, readFileSync, writeFileSync } from "node:fs";
import { join, posix, sep } from "node:path";
import tsconfig from "../tsconfig.json" with { type: "json" };

const OUTPUT_DIRECTORY = "dist/types";

execFileSync(
  process.execPath,
  ["node_modules/typescript/bin/tsc", "-p", "scripts/tsconfig.types.json"],
  { stdio: "inherit" },
);
for (const name of globSync("**/*.d.ts", { cwd: OUTPUT_DIRECTORY })) {
  const file = join(OUTPUT_DIRECTORY, name);
  const directory = posix.dirname(name.replaceAll(sep, "/"));
  let declarations = readFileSync(file, "utf8");
  for (const [packageName, [entryPath = ""]] of Object.entries(tsconfig.compilerOptions.paths)) {
    const relativePath = posix.relative(directory, entryPath.replace("./packages/", ""));
    declarations = declarations.replaceAll(`"${packageName}"`, `"./${relativePath}"`);
  }
  writeFileSync(file, declarations.replace(/("\.\.?\/[^"]+)\.tsx?"/g, '$1.js"'));
}
