import { randomBytes } from "node:crypto";
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createFieldError } from "@gesso/protocol";

/** RFC 7518 requires an HS256 key of at least 256 bits. */
const MIN_SECRET_BYTES = 32;

/** Throws if `secret` is short enough to be guessed from a token. The error omits its value. */
export function validateSecret(secret: string): void {
  const byteCount = Buffer.byteLength(secret);
  if (byteCount < MIN_SECRET_BYTES)
    throw createFieldError(
      ["secret"],
      `must have at least ${MIN_SECRET_BYTES} bytes, but has ${byteCount}. Generate one with \`openssl rand -hex 32\`, and pass it as secret or GESSO_SECRET`,
    );
}

/**
 * Reads the signing secret in `dataDirectory`. The server or the CLI creates it on first use.
 *
 * @param onCreate Called if this call generated the secret.
 */
export function loadOrCreateSecret(dataDirectory: string, onCreate?: () => void): string {
  const secretPath = join(dataDirectory, "secret");
  if (!existsSync(secretPath)) {
    mkdirSync(dataDirectory, { recursive: true, mode: 0o700 });
    // The hard link creates the file atomically, so concurrent callers read the same full secret.
    const temporaryPath = `${secretPath}.${process.pid}`;
    writeFileSync(temporaryPath, randomBytes(32).toString("base64url"), {
      mode: 0o600,
      flush: true,
    });
    try {
      linkSync(temporaryPath, secretPath);
      onCreate?.();
    } catch (error) {
      if (!existsSync(secretPath)) throw error;
    } finally {
      rmSync(temporaryPath);
    }
  }
  const secret = readFileSync(secretPath, "utf8").trim();
  if (!secret)
    throw new Error(`Secret file ${secretPath} is empty. Delete it to generate a new secret.`);
  return secret;
}
