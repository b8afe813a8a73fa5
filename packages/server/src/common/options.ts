import { parseInput } from "@gesso/protocol";
import { z } from "zod";

/**
 * Throws unless `options` is an object whose property `name` is a non-empty string.
 *
 * @param expected Describes a valid value in the error message.
 */
export function assertStringOption<T>(options: T, name: keyof T & string, expected: string): void {
  const schema = z.object(
    { [name]: z.string(`expected ${expected}`).min(1) },
    `expected an options object whose "${name}" is ${expected}`,
  );
  parseInput(schema, options);
}
