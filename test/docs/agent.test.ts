import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createLanguageModel } from "@gesso/agent";
import { createClient } from "@gesso/client-adapter";
import { openFolderAssets, openSqliteStore } from "@gesso/server";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished } from "vitest";
import { setUpAgentCanvas } from "../support/agent.ts";
import { rewriteExample, testExamples } from "../support/doc-examples.ts";
import { SECRET, signTestToken } from "../support/http.ts";
import { connectMcpClient } from "../support/mcp.ts";
import { createMp4, createPng } from "../support/media.ts";
import { chatResponders, startMockApi } from "../support/model-api.ts";
import { CLI_PATH } from "../support/process.ts";

async function createGeneratingModel(input) {
  const script = [{ tool: "generate_media", input }, { text: "Done." }];
  const { url } = await startMockApi(script, chatResponders.openai);
  return createLanguageModel({ api: "openai", url, model: "m" });
}

/** Parses an example of MCP client settings, with real values for its placeholders. */
async function parseMcpSettings({ text, directory }, server) {
  const token = await signTestToken("owner", { agent: "assistant", canvas: "board" });
  const placeholders = {
    TOKEN: token,
    "/path/to/gesso/dist/cli.js": CLI_PATH,
    "/path/to/pictures": directory,
  };
  const fillPlaceholders = (_, value) =>
    typeof value === "string"
      ? value.replace(/TOKEN|\/path.*/, (placeholder) => placeholders[placeholder])
      : value;
  return JSON.parse(rewriteExample(text, server), fillPlaceholders).mcpServers.gesso;
}

testExamples("docs/agent.md", {
  async "canvas.chat("({ runCode }) {
    const { server, owner } = await setUpAgentCanvas();
    const output = [];
    const { signal } = new AbortController();
    const show = (text) => output.push(text);
    await runCode({ variables: { url: server.url, token: owner.token, signal, show } });
    expect(await owner.nodes()).toHaveLength(7);
    expect(output.join("")).toContain("placeholder");
  },

  async "our-video"({ runCode, directory }) {
    const [store, assets] = [
      openSqliteStore({ folder: directory }),
      openFolderAssets({ folder: directory }),
    ];
    onTestFinished(() => store.close());
    const model = await createGeneratingModel({ prompt: "Waves", type: "video" });
    const variables = {
      store,
      assets,
      secret: SECRET,
      port: 0,
      model,
      render: async () => createMp4(),
    };
    const server = await runCode({ variables, resultExpression: "server" });
    onTestFinished(() => server.close());
    const { sendChat, owner } = await setUpAgentCanvas({ server });
    expect(await owner.node((await sendChat("A clip, please")).createdIds[0])).toMatchObject({
      type: "video",
      data: { metadata: { model: "our-video" } },
    });
  },

  async "gesso token"({ runShell }) {
    const { server } = await setUpAgentCanvas();
    const canvas = createClient({ url: server.url, token: (await runShell()).trim() }).canvas(
      "board",
    );
    expect(await canvas.agentAccess()).toMatchObject({ person: "owner", agent: "assistant" });
  },

  async '"type": "http"'(example) {
    const { url, headers } = await parseMcpSettings(example, (await setUpAgentCanvas()).server);
    const transport = new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } });
    expect(await (await connectMcpClient(transport)).callTool("get_overview")).toMatchObject({
      nodeCount: 4,
    });
  },

  async "--allow-dir"(example) {
    const { server, owner } = await setUpAgentCanvas();
    writeFileSync(join(example.directory, "Red.png"), await createPng("#f00"));
    const { callTool } = await connectMcpClient(
      new StdioClientTransport(await parseMcpSettings(example, server)),
    );
    const { createdNodeIds } = await callTool("insert_image_file", { path: "Red.png" });
    expect((await owner.node(createdNodeIds[0])).data.title).toBe("Red");
  },

  async canvasToolSet({ runCode }) {
    const { server, owner } = await setUpAgentCanvas();
    const generate = async () => [{ bytes: await createPng("#00f"), contentType: "image/png" }];
    const variables = {
      url: server.url,
      token: owner.token,
      canvasId: "board",
      model: await createGeneratingModel({ prompt: "A beach", targetSlotId: "frame" }),
      messages: [{ role: "user", content: "Fill the frame" }],
      imageProvider: { model: "custom", generate },
    };
    expect(await (await runCode({ variables })).text()).toContain('"type":"data-canvasOperation"');
    expect((await owner.node("frame")).data.status).toBe("completed");
  },
});
