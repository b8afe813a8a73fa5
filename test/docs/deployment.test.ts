import { join } from "node:path";
import { defaultLimits } from "@gesso/server";
import { expect } from "vitest";
import { fetchFullHistory } from "../support/canvas-history.ts";
import { testExamples } from "../support/doc-examples.ts";
import { seedHistory } from "../support/history.ts";
import { runCli, startServerProcess } from "../support/process.ts";
import { buildPlan } from "../support/samples.ts";
import { createTestCanvas, startTestServer } from "../support/server.ts";

/** For an example that needs external services: checks that its flags and variables exist. */
const createSettingsCheck =
  (command) =>
  async ({ text }) => {
    const { stdout: help } = await runCli([command, "--help"]);
    const usedSettings = text.match(/GESSO_\w+|--[\w-]+/g);
    expect(help.match(/GESSO_\w+|--[\w-]+/g)).toEqual(expect.arrayContaining(usedSettings));
  };

testExamples("docs/deployment.md", {
  async "--port 4100"({ text, directory }) {
    // Tests bind only to loopback, on a free port.
    const command = text
      .replace("0.0.0.0", "127.0.0.1")
      .replace("4100", "0")
      .replace("/var/lib", directory);
    const server = await startServerProcess(directory, {
      args: command.trim().split(" ").slice(2),
    });
    expect((await fetch(`${server.url}/healthz`)).status).toBe(200);
    expect((await runCli(["verify", "--data", join(directory, "gesso")])).code).toBe(0);
  },

  "export GESSO_REDIS_URL": createSettingsCheck("serve"),
  "export GESSO_S3_URL": createSettingsCheck("serve"),
  "gesso copy": createSettingsCheck("copy"),

  proxy_pass({ text }) {
    const megabytes = Number(/client_max_body_size (\d+)m/.exec(text)[1]);
    expect(megabytes * 2 ** 20).toBe(defaultLimits.uploadBytes);
  },

  async "gesso backup"({ runShell, directory }) {
    const { owner } = await seedHistory(
      await startTestServer({ dataDirectory: join(directory, "gesso") }),
    );
    await runShell({ editScript: (script) => script.replace(/\/var\/lib|\/backups/g, ".") });
    const restored = await startTestServer({ dataDirectory: join(directory, "gesso-new") });
    expect(await fetchFullHistory((await restored.createClient("owner")).canvas("board"))).toEqual(
      await fetchFullHistory(owner),
    );
  },

  async "gesso undelete"({ runShell, directory }) {
    const { server, owner } = await createTestCanvas();
    const history = await fetchFullHistory(owner);
    await server.stop();
    await runCli(["backup", join(directory, "monday"), "--data", server.dataDirectory]);
    const editScript = (script) => script.replaceAll("demo", "board").replace("/backups", ".");
    const output = await runShell({ editScript, env: { GESSO_DATA: server.dataDirectory } });
    expect(output).toMatch(/moved to the trash.*deleted by gesso delete.*undeleted.*erased/s);
    await server.start();
    expect(await fetchFullHistory(owner)).toEqual(history);
  },

  async "gesso compact"({ runShell }) {
    const { server, agent } = await createTestCanvas();
    const { data } = await agent.propose(
      buildPlan("rename_node", { sourceNodeIds: ["hero"], title: "New" }),
    );
    await server.stop();
    const editScript = (script) =>
      script.replace("demo", "board").replace(/\d+-\w+/, data.canvasRevision);
    expect(await runShell({ editScript, env: { GESSO_DATA: server.dataDirectory } })).toBe(
      "board: events dropped: 3\n",
    );
  },
});
