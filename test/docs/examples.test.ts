import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readCanvas } from "@gesso/canvas-doc";
import { createClient } from "@gesso/client-adapter";
import sharp from "sharp";
import { expect, onTestFinished } from "vitest";
import { readExamples, testExamples } from "../support/doc-examples.ts";
import { signTestToken } from "../support/http.ts";
import { createPng, createSolidImage } from "../support/media.ts";
import { runCli } from "../support/process.ts";
import { buildStarterCanvas } from "../support/samples.ts";
import { startTestServer } from "../support/server.ts";

const card = { id: "card", type: "text", text: "Launch", x: 0, y: 0, width: 250, height: 60 };
const planFile = JSON.stringify({ nodes: [card], edges: [] });

/** Starts a server with the canvas `demo`. */
async function setUpDemoCanvas() {
  const [server, token] = [await startTestServer(), await signTestToken("owner")];
  const client = createClient({ url: server.url, token });
  await client.create({ id: "demo", canvasData: buildStarterCanvas() });
  return { server, token, client, canvas: client.canvas("demo") };
}

testExamples("docs/files.md", {
  async "gesso import Plan.canvas"({ runShell, directory }) {
    const file = join(directory, "Plan.canvas");
    writeFileSync(file, planFile);
    await runShell();
    const exported = readFileSync(file, "utf8");
    expect(exported).not.toBe(planFile);
    expect(JSON.parse(exported).nodes).toEqual([card]);
  },

  async "canvas.importFile("({ runCode }) {
    const variables = {
      canvas: (await setUpDemoCanvas()).canvas,
      file: new File([planFile], "Plan.canvas"),
    };
    const { warnings, blob } = await runCode({ variables, resultExpression: "{ warnings, blob }" });
    expect([warnings, JSON.parse(await blob.text()).nodes]).toEqual([[], [card]]);
  },

  async "readCanvasFile("({ runCode }) {
    const variables = { bytes: Buffer.from(planFile) };
    const resultExpression = "[format, warnings, localFiles, JSON.parse(text).nodes]";
    expect(await runCode({ variables, resultExpression })).toEqual(["jsoncanvas", [], [], [card]]);
  },

  async '"owner": "user-7"'({ text }) {
    const server = await startTestServer();
    const client = createClient({
      url: server.url,
      token: await signTestToken("host", { scope: "service" }),
    });
    expect((await client.importLines(text)).results).toMatchObject([{ status: "created" }]);
    expect(
      (await (await server.createClient("user-7")).get("/api/canvas")).data.canvases,
    ).toMatchObject([{ id: "p-1041", title: "Summer" }]);
  },

  async "--mapping"({ runShell, directory }) {
    const photo = { id: "a", type: "photo", position: { x: 0, y: 0 }, data: { src: "/a.png" } };
    writeFileSync(join(directory, "project.json"), JSON.stringify({ nodes: [photo] }));
    await runShell();
    const { stdout } = await runCli(["export", "project", "--data", join(directory, ".gesso")]);
    expect(JSON.parse(stdout).nodes).toMatchObject([{ type: "image", data: { url: "/a.png" } }]);
  },

  async "gesso import canvases.jsonl"({ runShell, directory }) {
    const line = readExamples("docs/files.md").find(({ language }) => language === "json");
    writeFileSync(join(directory, "canvases.jsonl"), line.text);
    await runShell();
    const owner = await (
      await startTestServer({ dataDirectory: join(directory, ".gesso") })
    ).createClient("user-7");
    expect(await owner.canvas("p-1041").events()).toHaveLength(1);
  },
});

testExamples("docs/concepts.md", {
  async '"revisionOf"'({ text }) {
    const { client } = await setUpDemoCanvas();
    await client.create({ id: "one", canvasData: { nodes: [JSON.parse(text)] } });
    expect((await client.canvas("one").read()).canvasData.nodes).toEqual([JSON.parse(text)]);
  },
});

testExamples("docs/media.md", {
  async "canvas.upload("({ runCode }) {
    const { server, token } = await setUpDemoCanvas();
    const [img, file] = [{}, new File([await createPng("#f00", 2000, 1000)], "wide.png")];
    await runCode({ variables: { url: server.url, token, file, img } });
    const output = await (await fetch(img.src)).arrayBuffer();
    expect(await sharp(output).metadata()).toMatchObject({ format: "webp", width: 512 });
  },

  async "curl -H"({ runShell, directory }, { skip }) {
    skip(!!spawnSync("curl", ["--version"]).error, "curl is not installed.");
    const { server, token } = await setUpDemoCanvas();
    await createSolidImage("#f00").toFile(join(directory, "photo.jpg"));
    const { data } = JSON.parse(await runShell({ server, env: { TOKEN: token } }));
    expect(data).toMatchObject({ contentType: "image/jpeg", width: 60 });
  },

  async "canvas.picture("({ runCode }) {
    const variables = { canvas: (await setUpDemoCanvas()).canvas };
    const { image, region } = await runCode({ variables, resultExpression: "{ image, region }" });
    const { format, width } = await sharp(await image.arrayBuffer()).metadata();
    expect([format, width <= 1024, region.height < 1000]).toEqual(["png", true, true]);
  },

  async "gesso export demo"({ runShell, directory }) {
    const file = join(directory, "Plan.canvas");
    writeFileSync(file, planFile);
    await runCli(["import", file, "--canvas", "demo", "--data", join(directory, ".gesso")]);
    await runShell();
    expect((await sharp(join(directory, "demo.png")).metadata()).format).toBe("png");
  },
});

testExamples("docs/plans.md", {
  async "applyPlan("({ runCode, text }) {
    const printed = [];
    await runCode({ variables: { console: { log: (value) => printed.push(value) } } });
    expect(printed).toEqual([{ x: 440, y: 0 }]);
    expect(text).toContain("// { x: 440, y: 0 }");
  },
});

testExamples("docs/protocol.md", {
  async "new WebsocketProvider("({ runCode }) {
    const { server, token } = await setUpDemoCanvas();
    const { doc, provider } = await runCode({
      server,
      variables: { token },
      resultExpression: "{ doc, provider }",
    });
    onTestFinished(() => void [provider, doc].map((resource) => resource.destroy()));
    await expect.poll(() => provider.synced).toBe(true);
    expect(readCanvas(doc).node("caption").data.text).toBe("Summer sale");
  },
});
