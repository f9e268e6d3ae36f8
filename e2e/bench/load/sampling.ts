// A true error rate of 1% behind a sampler that keeps every error and a tenth of the rest.
import { call, otlpJson, type TestSpan } from "@/testing/spans";
import { figure, heading } from "../scale/report";
import { withTarget } from "../scale/target";

const [CALLS, BATCH] = [100_000, 512];
const WAYS: Record<string, (weight: number, nth: number) => Partial<TestSpan>> = {
  "ot=th": (weight) => ({ traceState: weight === 1 ? "ot=th:0" : "ot=th:e666" }),
  SampleRate: (weight) => ({ attributes: { SampleRate: weight } }),
  // A thousand weights around 10.
  "adaptive-SampleRate": (weight, nth) => ({
    attributes: { SampleRate: weight === 1 ? 1 : 5 + (nth % 1000) / 100 },
  }),
};

await withTarget(async ({ url, db }) => {
  for (const [way, stating] of Object.entries(WAYS)) {
    const [errors, now] = [CALLS / 100, Date.now()];
    const arrived = errors + (CALLS - errors) / 10;
    const spans = Array.from({ length: arrived }, (_, nth) => {
      const failed = (nth * errors) % arrived < errors;
      const resource = { "service.name": way };
      return call({ start: now - 60_000 - nth * 1000, failed, resource, ...stating(failed ? 1 : 10, nth) });
    });
    for (let from = 0; from < spans.length; from += BATCH) {
      const body = otlpJson(spans.slice(from, from + BATCH));
      const reply = await fetch(`${url}/v1/traces`, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body,
      });
      if (!reply.ok) throw new Error(`Ingest answered ${reply.status}.`);
    }
    const read = async (route: string, query = "") =>
      (await fetch(`${url}/api/v1/${route}?service=${encodeURIComponent(way)}${query}`)).json();
    const [{ calls, counts, rates }, { onset }] = [await read("metrics"), await read("changes", "&outcome=failed")];
    const [{ series }] = await db.reader`select count(*)::int as series from series where service = ${way}`;
    heading(way);
    figure("Errors among the calls that arrived, %", (100 * counts.failed) / calls, 1);
    figure("Error rate, % (goal: 1.0)", 100 * rates.error_rate, 1);
    figure("Bad run rate, % (goal: 1.0)", 100 * rates.bad_run_rate, 1);
    figure("Rise (goal: none)", onset ?? "none");
    figure("Series", series);
  }
});
