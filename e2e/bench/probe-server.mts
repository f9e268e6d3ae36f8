import { createServer } from "node:http"; import { writeFileSync } from "node:fs";
import { withRuntime } from "@/lib/server/with-runtime"; import { readSettings } from "@/lib/server/settings"; import { setRuntime } from "@/lib/server/runtime";
import { handleOtlpHttp, isOtlpPath } from "@/lib/server/ingest/http"; import { ingestJobs } from "@/lib/server/ingest/jobs"; import { startScheduler } from "@/lib/server/scheduler";
import { listTraces } from "@/db/queries/trace-list"; import { countTraces } from "@/db/queries/trace-counts"; import { callMetrics, callHistogram } from "@/db/queries/call-counts"; import { parseFilter } from "@/lib/traces/filter";
await withRuntime(readSettings(), async (rt) => { setRuntime(rt); const sch=startScheduler(ingestJobs(rt), rt.log); const project=(await rt.ingest.project("default"))!;
 const s=createServer(async (q,r)=>{ const u=new URL(q.url!,"http://x"); if(isOtlpPath(u.pathname)) return handleOtlpHttp(rt.ingest as any,q,r);
  try { const scope={db:rt.db,project,now:new Date()}, f=parseFilter(u.searchParams), p=u.searchParams; let o:any;
  if(u.pathname.endsWith("traces")){const g=await listTraces(scope,f,{limit:50,cursor:p.get("cursor"),sort:{key:(p.get("sort")??"time") as any,descending:true}});o={traces:g.traces,next_cursor:g.nextCursor}}
  else if(u.pathname=="/facets") o=await countTraces(scope,f); else if(u.pathname=="/hist") o=await callHistogram(scope,f,96); else o=await callMetrics(scope,f);
  r.end(JSON.stringify(o)) } catch(e:any){ r.statusCode=500; r.end(String(e.stack)) } }).listen(5202,"127.0.0.1");
 writeFileSync("/tmp/lw/perf.pid",String(process.pid)); await new Promise(r=>process.on("SIGTERM",r)); s.close(); await sch.stop(); }, "command"); process.exit(0)
