import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { expect } from "@playwright/test";

type Arguments = Record<string, unknown>;

export interface Agent extends AsyncDisposable {
  client: Client;
  /** The text of a reply that must succeed. */
  ask(tool: string, args?: Arguments): Promise<string>;
  /** The text of a tool's error. */
  refused(tool: string, args?: Arguments): Promise<string>;
}

/** The official client, on the newest protocol unless `legacy`. */
export async function connect(url: string, headers: Record<string, string> = {}, legacy = false): Promise<Agent> {
  const client = new Client(
    { name: "test", version: "1" },
    { versionNegotiation: { mode: legacy ? "legacy" : "auto" } },
  );
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
  const callFor =
    (fails: boolean) =>
    async (name: string, args: Arguments = {}): Promise<string> => {
      const { content, isError = false } = await client.callTool({ name, arguments: args });
      const text = content.map((part) => (part.type === "text" ? part.text : "")).join("");
      expect(isError, text).toBe(fails);
      return text;
    };
  return { client, ask: callFor(false), refused: callFor(true), [Symbol.asyncDispose]: () => client.close() };
}

/** The arguments of the first call of this tool that a reply suggests, on a line that holds `near`. */
export function suggested(reply: string, tool: string, near = ""): Arguments {
  const line = reply.split("\n").find((one) => one.includes(near) && one.includes(`\`${tool} {`));
  expect(line, `a call of ${tool} in:\n${reply}`).toBeDefined();
  return JSON.parse(line?.split(`\`${tool} `)[1]?.split("`")[0] ?? "");
}
