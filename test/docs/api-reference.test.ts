import { window } from "../support/dom.ts";
import "fake-indexeddb/auto";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { agentRoutes } from "@gesso/agent";
import { connectAgent, createClient } from "@gesso/client-adapter";
import { MockImageModelV3 } from "ai/test";
import { createElement } from "react";
import { createRoot } from "react-dom/client";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import {
  createAppDirectory,
  createExampleRunner,
  readExamples,
  resolveProjectPath,
  rewriteExample,
} from "../support/doc-examples.ts";
import { SECRET, signTestToken } from "../support/http.ts";
import { createPng } from "../support/media.ts";
import { buildStarterCanvas } from "../support/samples.ts";
import { createTempDirectory, createTestCanvas } from "../support/server.ts";
import { openTab } from "../support/tabs.ts";

const PAGES = ["client", "http-client", "server", "library", "agent-api"].map(
  (name) => `docs/${name}.md`,
);
const examples = PAGES.flatMap((page) =>
  readExamples(page).map((example, index) => ({ ...example, title: `${page} #${index + 1}` })),
);

/** The types of the variables that the examples use without declaring them. */
const VARIABLE_DECLARATIONS = `
  declare const url: string, token: string, agentToken: string, serviceToken: string;
  declare const secret: string, dataDirectory: string, databaseUrl: string, redisUrl: string;
  declare const s3Options: import("gesso/server").S3Options | undefined;
  declare const canvas: import("gesso/client").LiveCanvas, api: import("gesso/client").CanvasClient;
  declare const canvasData: import("gesso/client").CanvasData;
  declare const imageModel: Exclude<import("ai").ImageModel, string>;
  declare const textarea: HTMLTextAreaElement, pngFile: File, render: (value: unknown) => void;
`;

/** Node's `Response` cannot read happy-dom's `Blob`, so responses are read as an `ArrayBuffer`. */
class NodeCompatibleXhr extends window.XMLHttpRequest {
  send(body) {
    this.responseType = "arraybuffer";
    super.send(body);
  }
}

async function createVariables() {
  const { server, owner, agent } = await createTestCanvas({ mounts: agentRoutes() });
  const canvas = await openTab(server, owner);
  window.happyDOM.setURL(server.url);
  vi.stubGlobal("XMLHttpRequest", NodeCompatibleXhr);
  onTestFinished(() => void vi.unstubAllGlobals());
  return {
    url: server.url,
    token: owner.token,
    agentToken: agent.token,
    serviceToken: await signTestToken("host", { scope: "service" }),
    secret: SECRET,
    dataDirectory: createTempDirectory(),
    canvas,
    api: canvas.api,
    canvasData: buildStarterCanvas(),
    imageModel: new MockImageModelV3(),
    textarea: document.createElement("textarea"),
    pngFile: new window.File([await createPng("#f00")], "red.png"),
    render: () => {},
  };
}

describe("the examples", () => {
  // test/cluster/docs.test.ts runs the example that needs PostgreSQL and Redis.
  const standaloneExamples = examples.filter(
    ({ language, text }) => language === "ts" && !text.includes("connectRedis("),
  );

  test.each(standaloneExamples)("$title produces the values that it shows", async (example) => {
    expect(example.text).toContain("; // => ");
    await createExampleRunner(example).runCode({ variables: await createVariables() });
  });

  test("the component that uses the hooks renders the canvas", async () => {
    const [example, ...otherComponents] = examples.filter(({ language }) => language === "tsx");
    expect(otherComponents).toEqual([]);
    const { canvas } = await createVariables();
    const Inspector = await createExampleRunner(example).runCode({ resultExpression: "Inspector" });
    const container = document.createElement("div");
    const root = createRoot(container);
    onTestFinished(() => root.unmount());
    root.render(createElement(Inspector, { canvas }));
    await expect.poll(() => container.querySelector("textarea")?.value).toBe("Summer sale");
    expect(JSON.parse(container.querySelector("pre").textContent)).toMatchObject({
      nodes: 3,
      nearOrigin: 1,
    });
  });

  test("type-check in strict mode", () => {
    const directory = createAppDirectory();
    const writeFile = (name, text) => writeFileSync(join(directory, name), rewriteExample(text));
    for (const { title, language, text } of examples)
      writeFile(`${title.replace(/\W+/g, "-")}.${language}`, `${text}\nexport {};`);
    writeFile("variables.d.ts", VARIABLE_DECLARATIONS);
    writeFile("package.json", '{"type": "module"}');
    const tsconfig = { extends: resolveProjectPath("tsconfig.json"), include: ["*"] };
    writeFile("tsconfig.json", JSON.stringify(tsconfig));
    const compiler = resolveProjectPath("node_modules/typescript/bin/tsc");
    const result = spawnSync(process.execPath, [compiler], { cwd: directory, encoding: "utf8" });
    expect(result).toMatchObject({ stdout: "", status: 0 });
  });
});

test("every public call has a signature and an example, and every other export is named", async () => {
  const { url, agentToken, canvas } = await createVariables();
  const options = { url, canvasId: "board", token: agentToken };
  const agent = await connectAgent(options);
  onTestFinished(agent.close);
  const entryPoints = await Array.fromAsync(
    readdirSync(resolveProjectPath("packages/public/src")),
    (file) => import(resolveProjectPath(`packages/public/src/${file}`)),
  );
  const members = [...entryPoints, canvas, canvas.view, canvas.api, agent, createClient(options)]
    .flatMap(Object.entries)
    .map(([name, value]) => ({ name, isCall: typeof value === "function" && /^[a-z]/.test(name) }));
  expect(members.length).toBeGreaterThan(150);

  const inlineCode = PAGES.map((page) => readFileSync(resolveProjectPath(page), "utf8"))
    .flatMap((text) => text.replace(/^```.*?^```/gms, "").match(/`[^`]+`/g))
    .join(" ");
  const exampleCode = [...examples, ...readExamples("docs/embedding.md")]
    .map(({ text }) => text.replace(/^import [^;]+;$/gm, ""))
    .join("\n");
  const findMissingNames = (candidates, text, suffix) =>
    candidates.map(({ name }) => name).filter((name) => !RegExp(`\\b${name}${suffix}`).test(text));
  const calls = members.filter(({ isCall }) => isCall);
  expect({
    undocumented: findMissingNames(members, inlineCode, "\\b"),
    withoutSignature: findMissingNames(calls, inlineCode, "\\("),
    withoutExample: findMissingNames(calls, exampleCode, "(<\\w+>)?[()]"),
  }).toEqual({ undocumented: [], withoutSignature: [], withoutExample: [] });
});
