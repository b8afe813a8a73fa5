import { Command, type Option } from "commander";
import { z } from "zod";

interface CommandSpec {
  name: string;
  description: string;
  /** The positional argument, if any. `name` is in angle brackets. */
  argument?: [name: string, description: string];
  options: Option[];
  examples: string[];
}

export function defineCommand(spec: CommandSpec): Command {
  const command = new Command(spec.name).description(spec.description);
  if (spec.argument) command.argument(...spec.argument);
  for (const option of spec.options) command.addOption(option);
  return command.addHelpText("after", ["\nExamples:", ...spec.examples].join("\n  "));
}

/**
 * Commander treats every defined environment variable as set. Without this, `GESSO_DRY_RUN=false`
 * would enable a dry run, and an empty `GESSO_HOST=` would listen on all interfaces.
 */
export function deleteUnsetEnvVariables({ options }: Command): void {
  for (const option of options) {
    const name = option.envVar as string;
    const value = process.env[name]?.trim();
    if (value === undefined) continue;
    const isSet = value && option.isBoolean() ? z.stringbool().safeParse(value).data : value !== "";
    if (isSet === undefined) throw new Error(`${name} is "${value}". Set it to true or false.`);
    if (!isSet) delete process.env[name];
  }
}
