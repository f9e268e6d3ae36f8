// Runs in a folder where the packed SDK is installed. Makes every call for each side, and prints what it got.
import { flush, nextStep, setup, traceAgent } from "lastword-sdk";
import { script } from "@/testing/provider/stand-in";
import { drivers } from "./drivers";
import { CASES, type Case, type Side } from "./matrix";

const { PROVIDER_URL = "", LASTWORD_URL, PROJECT } = process.env;
const VARIES = new Set(["timestamp", "date", "performance", "callId", "toolCallId", "id"]);

// Google's client fetches a clone of its request, and Node stops passing an abort to a clone once garbage is collected.
const keptRequests: Request[] = [];
const { clone } = Request.prototype;
Request.prototype.clone = function (this: Request) {
  const copy = new Request(clone.call(this), { signal: this.signal });
  keptRequests.push(this, copy);
  return copy;
};

/** A value as the application sees it, with the class of every object in it. */
function describe(value: unknown): string {
  return JSON.stringify(value, (key, item) => {
    if (VARIES.has(key)) return undefined;
    if (item instanceof Error) return { thrown: item.constructor.name, message: item.message };
    if (typeof item === "string") return item.replace(/(?:\b|(?<=_))(?:bare|wrapped|preloaded|both)\./g, "");
    const isInstance = item?.constructor && ![Object, Array, Number, Boolean].includes(item.constructor);
    return isInstance ? { class: item.constructor.name, ...item } : item;
  });
}

async function run(driver: ReturnType<typeof drivers>[Case["driver"]], one: Case, side: string) {
  const id = `${side}.${one.driver}.${one.scenario}`;
  const abort = new AbortController();
  if (one.application === "abort" && !one.streams) setTimeout(() => abort.abort(), 20);

  async function read(stream: AsyncIterable<unknown>): Promise<unknown[]> {
    const chunks = [];
    for await (const chunk of stream) {
      chunks.push(chunk);
      if (!JSON.stringify(chunk).includes("has shipped")) continue;
      if (one.application === "break") break;
      if (one.application === "abort") abort.abort();
      if (one.scenario === "reset") await fetch(`${PROVIDER_URL}/reset/${id}`);
    }
    return chunks;
  }

  const timeout = one.application === "time_out" ? 50 : undefined;
  const ask = {
    prompt: script(id, ...one.turns),
    signal: abort.signal,
    maxRetries: one.turns.length - 1,
    timeout,
    read,
  };
  const watchdog = setTimeout(() => console.error(`${id} hangs`) ?? process.exit(1), 30_000);
  const got = await driver(ask).catch((error) => error);
  clearTimeout(watchdog);
  return { got: describe(got), action: nextStep(got).action };
}

async function runAll(side: Side) {
  const all = drivers(PROVIDER_URL, side === "wrapped" || side === "both");
  const within = side !== "bare" ? traceAgent : <Result>(_: string, work: () => Result) => work();
  const results: Record<string, object> = {};
  for (const [name, driver] of Object.entries(all)) {
    const runOne = async (one: Case) => {
      results[`${name} ${one.scenario}`] = await within(one.scenario, () => run(driver, one, side));
    };
    await within(`${side} ${name}`, () => Promise.all(CASES.filter((one) => one.driver === name).map(runOne)));
  }
  return results;
}

const results: Partial<Record<Side, object>> = {};
for (const side of process.argv.slice(2) as Side[]) {
  if (side === "wrapped") setup({ endpoint: LASTWORD_URL, project: PROJECT, service: "matrix" });
  results[side] = await runAll(side);
}
await flush();
// Google's client leaves a stream's connection open when a loop leaves it, which would keep the process alive.
process.stdout.write(JSON.stringify(results), () => process.exit());
