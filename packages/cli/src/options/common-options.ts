import { InvalidArgumentError, Option } from "commander";
import ms, { type StringValue } from "ms";

/** Creates an option with an environment variable: `--some-flag` is also `GESSO_SOME_FLAG`. */
export function createOption(flags: string, description: string): Option {
  const option = new Option(flags, description);
  return option.env(`GESSO_${option.name().toUpperCase().replaceAll("-", "_")}`);
}

export const createLogStoreOptions = (): Option[] => [
  createOption("--data <dir>", "the data directory").default(".gesso"),
  createOption(
    "--database-url <url>",
    "use this PostgreSQL database instead of the data directory",
  ),
];
export const createAssetStoreOptions = (): Option[] => [
  createOption("--s3-url <url>", "store assets in s3://bucket/prefix"),
  createOption(
    "--s3-endpoint <url>",
    "the endpoint of an S3-compatible service other than Amazon S3",
  ),
];
export const createTenantOption = (): Option =>
  createOption("--tenant <name>", "the tenant (organization) name");
export const createJsonOption = (): Option =>
  createOption("--json", "print one JSON object per line");

export function parseDurationMs(text: string): number {
  const durationMs = /\d\s*[a-z]+$/i.test(text) ? ms(text as StringValue) : undefined;
  if (durationMs && durationMs > 0) return durationMs;
  throw new InvalidArgumentError(
    "Expected a positive duration with a unit, such as 90s, 15m, 1h or 7d.",
  );
}

export function createIntegerParser(max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Expected an integer from 0 to ${max}.`);
  };
}

export function parseHttpUrl(text: string): string {
  if (/^https?:\/\//.test(text) && URL.canParse(text)) return text;
  throw new InvalidArgumentError("Expected a URL that starts with http:// or https://.");
}
