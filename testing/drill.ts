import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { type Rehearsal, type Report, rehearse } from "@/server/drill/rehearse";

/** A client in a few lines, which starts in a fraction of the time that a real one takes. */
const CLIENT = `
const post = (url, body, headers = { "content-type": "application/json" }) => new Promise((resolve, reject) => {
  require("node:http").request(url, { method: "POST", headers, agent: false }, async (response) => {
    let text = "";
    for await (const chunk of response) text += chunk;
    resolve({ status: response.statusCode, text });
  }).on("error", reject).end(Buffer.isBuffer(body) ? body : JSON.stringify(body));
});
const user = (content) => ({ role: "user", content });
const openai = (more) => post(process.env.OPENAI_BASE_URL + "/chat/completions", { model: "m", messages: [user("Hi")], ...more });
const chat = async (more) => JSON.parse((await openai(more)).text).choices[0];
const claude = async (messages = [user("Hi")]) =>
  JSON.parse((await post(process.env.ANTHROPIC_BASE_URL + "/v1/messages", { model: "m", messages })).text);
const tools = [{ type: "function", function: { name: "look_up", parameters: { properties: { order: { type: "string" } } } } }];
const { log, error: warn } = console;
`;

/** Drills a program whose code is the body of an async function, in a folder of its own. */
export async function drillProgram(code: string, settings: Partial<Rehearsal> = {}): Promise<Report> {
  const cwd = mkdtempSync(path.join(tmpdir(), "lastword-drill-"));
  writeFileSync(path.join(cwd, "app.cjs"), `${CLIENT}(async () => {\n${code}\n})();`);
  return rehearse({
    command: [process.execPath, "app.cjs"],
    cwd,
    env: { PATH: process.env.PATH },
    feed: (stdin) => stdin.end(),
    tools: false,
    timeoutMs: 30_000,
    maxRequests: 12,
    interrupted: new AbortController().signal,
    onStart() {},
    onEnd() {},
    onWarning() {},
    ...settings,
  }).finally(() => rmSync(cwd, { recursive: true }));
}
