import { type IncrementalTask, wrapTaskSteps } from "./incremental-task.ts";

/** The keys and array indexes that lead from the root of an input to one of its fields. */
export type FieldPath = readonly (string | number)[];

/** Formats `path` as a property access expression: `["nodes", 2, "id"]` becomes `nodes[2].id`. */
export function formatPath(path: FieldPath): string {
  return path
    .map((segment, index) =>
      typeof segment === "number" ? `[${segment}]` : index ? `.${segment}` : segment,
    )
    .join("");
}

/** An error about one field, whose path `withErrorPath` can extend. */
export interface PathError extends Error {
  /** Returns a copy of this error whose path starts with `prefix`. */
  withPathPrefix(prefix: FieldPath): PathError;
}

/** A validation error for one field. It is thrown before anything is written. */
export class InputError extends Error implements PathError {
  override name = "InputError";
  readonly path: FieldPath;
  readonly problem: string;
  readonly isTooLarge: boolean;

  /**
   * @param path The path of the invalid field.
   * @param problem The rest of the message after the formatted path, such as "must be an array".
   * @param isTooLarge Whether the field exceeds a size limit.
   */
  constructor(path: FieldPath, problem: string, isTooLarge = false) {
    super(`${formatPath(path) || "The value"} ${problem}.`);
    this.path = path;
    this.problem = problem;
    this.isTooLarge = isTooLarge;
  }

  withPathPrefix(prefix: FieldPath): InputError {
    return new InputError([...prefix, ...this.path], this.problem, this.isTooLarge);
  }
}

/** Returns the result of `callback`, or the `InputError` that it throws. Rethrows other errors. */
export function catchInputError<T>(callback: () => T): T | InputError {
  try {
    return callback();
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

/** Runs `callback`, and prepends `prefix` to the path of any `PathError` that it throws. */
export function withErrorPath<T>(prefix: FieldPath, callback: () => T): T {
  try {
    return callback();
  } catch (error) {
    throw isPathError(error) ? error.withPathPrefix(prefix) : error;
  }
}

/** Runs each step of `task` inside `withErrorPath`. */
export function withErrorPathIncrementally<T>(
  prefix: FieldPath,
  task: IncrementalTask<T>,
): IncrementalTask<T> {
  return wrapTaskSteps(task, (step) => withErrorPath(prefix, step));
}

function isPathError(error: unknown): error is PathError {
  return error instanceof Error && "withPathPrefix" in error;
}
