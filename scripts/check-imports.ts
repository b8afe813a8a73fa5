import { join } from "node:path";
import { LAYERS } from "./imports/layers.ts";
import { loadSourceModules } from "./imports/modules.ts";
import { findViolations } from "./imports/rules.ts";

const modules = loadSourceModules(join(import.meta.dirname, ".."));
const violations = findViolations(modules, LAYERS);
for (const violation of violations) console.error(violation);
console.log(`Checked the imports of ${modules.length} files: ${violations.length} violations.`);
process.exitCode = violations.length ? 1 : 0;
