import { signToken } from "@gesso/server";

export const SECRET = "a secret for tests, long enough to be safe";

/** How long the server accepts a token after its `exp`. */
export const CLOCK_SKEW_MS = 30_000;

export const signTestToken = (user, claims = {}) => signToken({ secret: SECRET, user, ...claims });

/** Creates an HTTP client for `token`. Each response is `{status, data}` or `{status, error}`. */
export function createHttpClient(server, token) {
  const sendRequest = async (method, path, body, headers = {}) => {
    const response = await fetch(`${server.url}${path}`, {
      method,
      // A keep-alive connection would fail the first request after a server restart.
      headers: {
        connection: "close",
        ...(token && { authorization: `Bearer ${token}` }),
        ...headers,
      },
      body: body === undefined || typeof body === "string" ? body : JSON.stringify(body),
    });
    return { status: response.status, ...(await response.json()) };
  };
  const createMethods = (prefix) => ({
    get: (path = "") => sendRequest("GET", prefix + path),
    post: (path, body, headers) => sendRequest("POST", prefix + path, body, headers),
    put: (path, body) => sendRequest("PUT", prefix + path, body),
    patch: (path, body) => sendRequest("PATCH", prefix + path, body),
    delete: (path = "") => sendRequest("DELETE", prefix + path),
  });
  /** Creates a client whose paths are relative to canvas `id`. */
  const createCanvasClient = (id) => {
    const methods = createMethods(`/api/canvas/${id}`);
    const readCanvas = async () => (await methods.get()).data;
    return {
      ...methods,
      token,
      read: readCanvas,
      revision: async () => (await readCanvas()).canvasRevision,
      nodes: async () => (await readCanvas()).canvasData.nodes,
      node: async (nodeId) =>
        (await readCanvas()).canvasData.nodes.find((node) => node.id === nodeId),
      events: async (query = "") => (await methods.get(`/events?limit=1000${query}`)).data.events,
      operation: async (operationId) => (await methods.get(`/operations/${operationId}`)).data,
      propose: (plans, overrides = {}) =>
        methods.post("/agent-operations", {
          [Array.isArray(plans) ? "operationPlans" : "operationPlan"]: plans,
          ...overrides,
        }),
      approvals: async () => (await methods.get("/approvals")).data.approvals,
      decide: ({ id: approvalId, digest, nonce }, decision = "approve", overrides = {}) =>
        methods.post(`/approvals/${approvalId}`, { decision, digest, nonce, ...overrides }),
    };
  };
  return { ...createMethods(""), token, canvas: createCanvasClient };
}
