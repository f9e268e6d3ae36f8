// Ten times what ingest can store. The goals: a 503's p95 under a second, and memory under 500 MB.
import { reportOverload } from "../scale/overload";
import { figure } from "../scale/report";
import { withTarget } from "../scale/target";
import { ingest } from "../scale/writes";

await withTarget(async (target) => {
  const rate = await ingest(target, { spans: 50_000 });
  figure("Spans a second from four senders", rate);
  await reportOverload(target, rate * 10);
});
