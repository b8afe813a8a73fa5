import { isIPv6 } from "node:net";
import type { MountedRoute } from "@gesso/protocol";
import type { HttpBindings } from "@hono/node-server";
import { getBearerToken } from "../messages/bearer-token.ts";
import type { HttpRoute } from "./handler.ts";

/** A mounted route is validated and documented like any other, but receives no dependencies. */
export function toHttpRoute({ handle, ...contract }: MountedRoute): HttpRoute {
  return {
    ...contract,
    async handle({ params, body, context }) {
      // The address comes from the socket, never from the Host header, which the caller controls.
      const { localAddress = "", localPort } = (context.env as HttpBindings).incoming.socket;
      const host = isIPv6(localAddress) ? `[${localAddress}]` : localAddress;
      const token = getBearerToken(context) ?? "";
      const serverUrl = `http://${host}:${localPort}`;
      const response = await handle({ request: context.req.raw, params, body, token, serverUrl });
      // @hono/node-server replaces the global `Response`, so `Response.json()` fails `instanceof`.
      return new Response(response.body, response);
    },
  };
}
