import { clearLocalCopies } from "@gesso/client-adapter";
import type { TokenClaims } from "@gesso/protocol";
import { decodeJwt } from "jose";
import { create } from "zustand";

/** The API's base URL. It is relative because the same server serves the board. */
export const SERVER_URL = ".";

const ACCOUNT_TOKEN_KEY = "gesso.token";
const getCanvasTokenKey = (canvasId: string): string => `${ACCOUNT_TOKEN_KEY}.${canvasId}`;

/** Decodes `token` without verifying its signature. Returns `{}` if it is malformed. */
export function decodeTokenClaims(token: string): Partial<TokenClaims> {
  try {
    return decodeJwt(token);
  } catch {
    return {};
  }
}

/**
 * Stores `token`. A canvas-scoped token never overwrites the account token, and takes precedence
 * over it only in the tab that received it (through `sessionStorage`).
 */
function storeToken(token: string): void {
  const { canvas } = decodeTokenClaims(token);
  localStorage.setItem(canvas ? getCanvasTokenKey(canvas) : ACCOUNT_TOKEN_KEY, token);
  if (canvas) sessionStorage.setItem(getCanvasTokenKey(canvas), token);
}

function removeTokens(storage: Storage): void {
  for (const key of Object.keys(storage))
    if (key.startsWith(ACCOUNT_TOKEN_KEY)) storage.removeItem(key);
}

export const getAccountToken = (): string | null => localStorage.getItem(ACCOUNT_TOKEN_KEY);

/** Resolves the canvas id and token, and moves a token from the URL fragment into storage. */
function loadSession(): { canvasId?: string; token: string | null } {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const urlToken = fragment.get("token");
  const canvasId =
    fragment.get("canvas") ?? (urlToken ? decodeTokenClaims(urlToken).canvas : undefined);
  if (urlToken) {
    if (canvasId) sessionStorage.removeItem(getCanvasTokenKey(canvasId));
    if (decodeTokenClaims(urlToken).sub) storeToken(urlToken);
    history.replaceState(null, "", createBoardUrl(canvasId));
  }
  // The library opens canvases with the account token, even if this tab opened a share link
  // earlier.
  if (!canvasId) removeTokens(sessionStorage);
  const getCanvasToken = (storage: Storage) =>
    canvasId ? storage.getItem(getCanvasTokenKey(canvasId)) : null;
  return {
    canvasId,
    token: getCanvasToken(sessionStorage) ?? getAccountToken() ?? getCanvasToken(localStorage),
  };
}

export const useSession = create(loadSession);
const reloadSession = (): void => useSession.setState(loadSession(), true);
addEventListener("hashchange", reloadSession);
addEventListener("storage", reloadSession);

/**
 * Returns the URL of `canvasId`, or of the library if omitted. `token` goes in the fragment, which
 * browsers do not send, so it appears in no server log.
 */
export function createBoardUrl(canvasId?: string, token?: string): string {
  const fragment = new URLSearchParams({
    ...(canvasId && { canvas: canvasId }),
    ...(token && { token }),
  });
  return new URL(`#${fragment}`, location.href).href;
}

export function navigateTo(canvasId?: string, token?: string): void {
  location.assign(createBoardUrl(canvasId, token));
}

/** Deletes all tokens, chat history and local canvas copies from this browser. */
export async function signOut(): Promise<void> {
  removeTokens(localStorage);
  sessionStorage.clear();
  history.replaceState(null, "", createBoardUrl());
  reloadSession();
  await clearLocalCopies();
}
