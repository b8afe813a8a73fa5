import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { testExamples } from "../support/doc-examples.ts";
import { createHttpClient } from "../support/http.ts";
import { startServerProcess } from "../support/process.ts";
import { startTestServer } from "../support/server.ts";

testExamples("README.md", {
  "npx pnpm start"({ text }) {
    const { scripts } = JSON.parse(readFileSync("package.json", "utf8"));
    for (const [, script] of text.matchAll(/npx pnpm (\w+)/g))
      expect(scripts).toHaveProperty(script);
  },

  // `pnpm test:install` runs the install itself.
  async "npm install"({ runShell, directory }) {
    const card = { id: "a", type: "text", text: "Mine", x: 0, y: 0, width: 200, height: 100 };
    writeFileSync(join(directory, "Plan.canvas"), JSON.stringify({ nodes: [card] }));
    const editScript = (script) => script.replace(/^(npm install|gesso serve) .*/gm, "");
    const token = (await runShell({ editScript })).trim().split("\n").at(-1);
    expect(JSON.parse(readFileSync(join(directory, "Copy.canvas"), "utf8")).nodes).toEqual([card]);
    const server = await startServerProcess(join(directory, ".gesso"), {
      args: ["--sign-in", "owner"],
    });
    expect((await createHttpClient(server, token).canvas("plan").node("a")).data.text).toBe("Mine");
  },

  async "connectCanvas("({ runCode }) {
    const server = await startTestServer();
    const owner = await server.createClient("owner");
    await owner.post("/api/canvas", { id: "plan" });
    vi.stubEnv("GESSO_TOKEN", owner.token);
    onTestFinished(() => void vi.unstubAllEnvs());
    await runCode({ server });
    expect((await owner.canvas("plan").nodes()).map(({ type }) => type)).toEqual([
      "text",
      "agent-slot",
    ]);
  },
});

test("every link in the manual resolves to an existing file and heading", () => {
  const readAnchors = (file) =>
    [...readFileSync(file, "utf8").matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const pages = [
    "README.md",
    "CHANGELOG.md",
    ...readdirSync("docs")
      .filter((name) => name.endsWith(".md"))
      .map((name) => `docs/${name}`),
  ];
  const links = pages.flatMap((page) =>
    [...readFileSync(page, "utf8").matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(
      ([, path, anchor]) => ({ page, anchor, file: path ? join(dirname(page), path) : page }),
    ),
  );
  expect(links.length).toBeGreaterThan(30);
  expect(
    links.filter(
      ({ file, anchor }) => !existsSync(file) || (anchor && !readAnchors(file).includes(anchor)),
    ),
  ).toEqual([]);
});
