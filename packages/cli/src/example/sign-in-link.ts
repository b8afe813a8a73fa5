import { createClient } from "@gesso/client-adapter";
import { formatCanvasKey, type LogStore, signToken } from "@gesso/server";
import { createExampleCanvas } from "./example-canvas.ts";

const EXAMPLE_CANVAS_ID = "example";
const TOKEN_TTL_MS = 30 * 86_400_000;

type SignInServer = { url: string; secret: string; store: LogStore };

/**
 * Returns a board URL with a token for `user`. It opens the example if that is their only canvas.
 */
export async function createSignInLink(
  { url, secret, store }: SignInServer,
  user: string,
): Promise<string> {
  const token = await signToken({ secret, user, ttl: TOKEN_TTL_MS });
  const localUrl = url.replace("//0.0.0.0:", "//127.0.0.1:").replace("//[::]:", "//[::1]:");
  const client = createClient({ url: localUrl, token });
  const isExampleDeleted = (await store.listDeletedCanvases()).some(
    ({ tenant, id }) => !tenant && id === EXAMPLE_CANVAS_ID,
  );
  if (
    !isExampleDeleted &&
    !(await store.getCanvas(formatCanvasKey(undefined, EXAMPLE_CANVAS_ID)))
  ) {
    // An import stores the canvas and its images atomically.
    const record = { id: EXAMPLE_CANVAS_ID, owner: user, title: "Spring ceramics" };
    const { results } = await client.importLines(
      JSON.stringify({ ...record, canvasData: await createExampleCanvas() }),
    );
    const error = results[0]?.error;
    if (error) throw new Error(`Cannot create the example canvas: ${error.message}`);
  }
  const { canvases } = await client.list({ limit: 2 });
  const hasOnlyExample = canvases.length === 1 && canvases[0]?.id === EXAMPLE_CANVAS_ID;
  return `${localUrl}/#${new URLSearchParams({ ...(hasOnlyExample && { canvas: EXAMPLE_CANVAS_ID }), token })}`;
}
