// Python's hooks can't be taken off again, so two processes take turns: one with the SDK, and one with it disabled.
import { spawn } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { cpus, tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { serveOnLoopback } from "@/server/drill/provider/stand-in";
import { WIRES } from "@/server/drill/provider/wire";
import { BEDROCK_WIRES } from "@/testing/provider/bedrock";
import { SAID } from "@/testing/provider/content";
import { sdkEnvironment } from "../../python/environment";

const GOAL_MS = 0.3;
const ROUNDS = 15;
const CALLS_A_ROUND = 100;
const CHUNKS = 50;

function replies(): Record<string, string> {
  const { body, finish } = WIRES.openAiChat.events("stop", "1", SAID);
  const events = [...Array(CHUNKS - 2).fill(body.at(-1)), ...finish];
  return {
    chat: JSON.stringify(WIRES.openAiChat.reply("stop", "1", SAID)),
    cutOff: JSON.stringify(WIRES.openAiChat.reply("cut_off", "1", SAID)),
    responses: JSON.stringify(WIRES.openAiResponses.reply("stop", "1", SAID)),
    anthropic: JSON.stringify(WIRES.anthropic.reply("stop", "1", SAID)),
    gemini: JSON.stringify(WIRES.gemini.reply("stop", "1", SAID)),
    bedrock: JSON.stringify(BEDROCK_WIRES.bedrockConverse.reply("stop", "1", SAID)),
    stream: events.map((event) => `data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`).join(""),
  };
}

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

export async function measurePython(): Promise<void> {
  const environment = await sdkEnvironment();
  const folder = await mkdtemp(path.join(tmpdir(), "lastword-bench-"));
  const file = path.join(folder, "replies.json");
  await writeFile(file, JSON.stringify(replies()));
  let exportedCalls = 0;
  const receiver = await serveOnLoopback(async (request, response) => {
    exportedCalls += (await text(request)).split("lastword.evidence").length - 1;
    response.end("{}");
  });

  function start(settings: Record<string, string>) {
    const env = { ...environment, ...settings, AWS_EC2_METADATA_DISABLED: "true" } as NodeJS.ProcessEnv;
    const program = ["-m", "lastword", path.join(import.meta.dirname, "overhead.py"), file];
    const child = spawn("python", program, { env, stdio: ["pipe", "pipe", "inherit"] });
    const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    const read = async () => JSON.parse((await lines.next()).value);
    function timeRound(name: string): Promise<number> {
      child.stdin.write(`${name}\n`);
      return read();
    }
    return { ready: read(), timeRound, stop: () => child.stdin.end() };
  }

  const [bare, watched] = [start({ OTEL_SDK_DISABLED: "true" }), start({ OTEL_EXPORTER_OTLP_ENDPOINT: receiver.url })];
  try {
    const [{ python, cases }] = await Promise.all([bare.ready, watched.ready]);
    console.log(`\nPython ${python}, ${cpus().length} × ${cpus()[0]?.model}\n`);
    console.log("| Call | Bare, ms | Added, ms |\n| - | - | - |");
    for (const name of cases) {
      const rounds: [number, number][] = [];
      exportedCalls = 0;
      // The first round fills the clients' caches.
      for (let round = 0; round <= ROUNDS; round++)
        rounds.push([await bare.timeRound(name), await watched.timeRound(name)]);
      if (exportedCalls !== rounds.length * CALLS_A_ROUND) throw new Error(`${name}: ${exportedCalls} calls arrived`);
      const added = median(rounds.slice(1).map(([without, within]) => within - without));
      const usual = median(rounds.slice(1).map(([without]) => without));
      console.log(
        `| ${name} | ${usual.toFixed(3)} | ${added.toFixed(3)}${added >= GOAL_MS ? `, over ${GOAL_MS}` : ""} |`,
      );
    }
  } finally {
    bare.stop();
    watched.stop();
    receiver.close();
    await rm(folder, { recursive: true });
  }
}
