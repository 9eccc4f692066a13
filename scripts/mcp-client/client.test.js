import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const quoth = process.env.QUOTH ?? assert.fail("set QUOTH to a built binary, or run .ci/mcp");
const examples = fileURLToPath(new URL("../../examples", import.meta.url));
const env = { HOME: mkdtempSync(join(dirname(quoth), "home-")) };
cpSync(join(examples, "claude-code"), join(env.HOME, ".claude"), { recursive: true });
execFileSync(quoth, ["sync", join(examples, "slack")], { env });
execFileSync(quoth, ["people", "import", join(examples, "slack", "people.json")], { env });

/**
 * Starts a server that lasts as long as a test.
 * @param {import("node:test").TestContext} t
 * @param {string[]} flags
 */
async function connect(t, ...flags) {
  const client = new Client({ name: "check", version: "1" });
  await client.connect(new StdioClientTransport({ command: quoth, args: ["mcp", ...flags], env }));
  t.after(() => client.close());
  /** @type {(name: string, args: Record<string, unknown>, isError: boolean) => Promise<any>} */
  const call = async (name, args, isError) => {
    const result = await client.callTool({ name, arguments: args });
    assert.equal(result.isError ?? false, isError, JSON.stringify(result.content));
    return isError ? JSON.stringify(result.content) : result.structuredContent;
  };
  return {
    tools: (await client.listTools()).tools,
    /** @type {(name: string, args?: Record<string, unknown>) => Promise<any>} */
    ask: (name, args = {}) => call(name, args, false),
    /** @type {(name: string, args?: Record<string, unknown>) => Promise<string>} */
    refusal: (name, args = {}) => call(name, args, true),
  };
}

test("a compacted agent finds that the summary misquotes the person", async (t) => {
  const { ask } = await connect(t, "--project", "/home/mina/ferry");
  const trace = await ask("who_said", { text: "skip the migration", conversation: "last" });
  assert.equal(trace.by_human, false);
  const cited = await ask("cite", { id: trace.results[0].id });
  assert.deepEqual([cited.author, cited.label], ["assistant", "Assistant"]);

  const [latest] = (await ask("own_words", { conversation: "last", limit: 1 })).results;
  assert.equal(latest.author, "human");
  const turn = await ask("read_conversation", { conversation: latest.id, turn: latest.turn_number });
  assert.equal(turn.results[0].text, latest.text);
  assert.ok((await ask("usage", { by: "turn", conversation: "last" })).totals.cost_usd > 0);
});

test("by default it reads one project, and survives bad calls", async (t) => {
  const { tools, ask, refusal } = await connect(t, "--project", "/home/mina/ferry");
  assert.ok(tools.every((tool) => tool.annotations?.readOnlyHint));
  assert.match(await refusal("search", { query: 7 }), /query/);
  assert.match(await refusal("apply_repair"), /--allow-writes/);
  assert.deepEqual((await ask("search", { query: "Gull Point high water" })).results, []);
  assert.deepEqual((await ask("people")).results, []);
  assert.equal((await ask("list_conversations")).results.length, 4);
});

test("a repair is applied only once its questions are answered", async (t) => {
  const { ask, refusal } = await connect(t, "--all", "--allow-writes");
  const split = { person: "alex" };
  const { basis, results } = await ask("plan_repair", { split, limit: 100 });
  assert.match(await refusal("apply_repair", { split, basis }), /answer/);

  /** @type {{key: string, outcome: string}[]} */
  const items = results;
  const answers = items.filter((item) => item.outcome === "ask").map(({ key }) => ({ key, answer: "stays" }));
  await ask("apply_repair", { split, basis, answers });
  assert.equal((await ask("quotes", { person: "Alex Rivera" })).results.length, 4);
});
