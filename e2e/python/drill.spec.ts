import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { expect, test } from "@playwright/test";
import { ALL_HANDLED, documentedLoop, drillJson, NAIVE, NAIVE_FLAGS } from "../support/drill";
import { sdkEnvironment } from "./environment";

const NAIVE_LOOP = `import anthropic

client = anthropic.Anthropic()
tools = [{"name": "look_up", "input_schema": {"type": "object", "properties": {"order": {"type": "string"}}}}]
messages = [{"role": "user", "content": "Where is order 1042?"}]
while True:
    reply = client.messages.create(model="claude-sonnet-4-6", max_tokens=4096, tools=tools, messages=messages)
    call = next((block for block in reply.content if block.type == "tool_use"), None)
    if call is None:
        print(reply.content[0].text)
        break
    result = {"type": "tool_result", "tool_use_id": call.id, "content": f"{call.input.get('order')} has shipped"}
    messages += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": [result]}]
`;

test.describe.configure({ timeout: 600_000 });

async function folderWith(code: string): Promise<string> {
  const folder = test.info().outputPath();
  await mkdir(folder, { recursive: true });
  await writeFile(path.join(folder, "app.py"), code);
  return folder;
}

test("the drill passes the documented Python loop, whose spans reveal every ending", async () => {
  const folder = await folderWith(await documentedLoop("python"));
  const drilled = await drillJson(["--tools", "--", "python", "app.py"], folder, await sdkEnvironment());
  expect(drilled.handling).toEqual(ALL_HANDLED);
  expect(drilled).toMatchObject({ status: 0, missed: [], exitCode: { cut_off: 1, refused: 0 } });
});

test("the drill fails a naive Python loop, and its step makes the ending seen", async () => {
  const [folder, env] = [await folderWith(NAIVE_LOOP), await sdkEnvironment()];
  const drilled = await drillJson([...NAIVE_FLAGS, "--", "python", "app.py"], folder, env);
  expect(drilled).toMatchObject({ status: 1, handling: NAIVE, missed: Object.keys(NAIVE) });
  expect(drilled.reveal.refused).toContain("`python -m lastword app.py`");

  const traced = ["--only", "refused", "--", "python", "-m", "lastword", "app.py"];
  await folderWith(`import lastword\nlastword.setup(endpoint="http://127.0.0.1:1")\n${NAIVE_LOOP}`);
  expect(await drillJson(traced, folder, env)).toMatchObject({ missed: [], handling: { refused: "crashed" } });
});
