import { DAY_MS, MINUTE_MS, type TimeWindow } from "@/lib/base/time";
import { Random } from "./random";
import { type DemoTrace, Recorder } from "./recorder";
import { hours, type Route, type Service } from "./service";
import { DEV_AGENTS } from "./services/dev-agents";
import { DOCS_API } from "./services/docs-api";
import { EDITOR } from "./services/editor";
import { INVOICE_WORKER } from "./services/invoice-worker";
import { RETURNS_AGENT } from "./services/returns-agent";
import { SEARCH_API } from "./services/search-api";
import { SUPPORT_AGENT } from "./services/support-agent";
import { TICKET_WORKER } from "./services/ticket-worker";

const SERVICES = [
  DOCS_API,
  SUPPORT_AGENT,
  SEARCH_API,
  DEV_AGENTS,
  TICKET_WORKER,
  INVOICE_WORKER,
  EDITOR,
  RETURNS_AGENT,
];

const LONGEST_TRACE_MINUTES = 5;
const INCIDENT_AGE_MINUTES = hours(3);
const ROUND_MINUTES = 5;

/** The release that starts the incident: a round time, about three hours before the demo was first started. */
export function incidentStart(firstStarted: Date): Date {
  const minute = +firstStarted / MINUTE_MS - INCIDENT_AGE_MINUTES;
  return new Date(Math.floor(minute / ROUND_MINUTES) * ROUND_MINUTES * MINUTE_MS);
}

function busyness(storyMinute: number): number {
  const rhythm = 1 + 0.4 * Math.cos((2 * Math.PI * storyMinute * MINUTE_MS) / DAY_MS);
  // The day before is there only to be compared with, so it is thinner and the demo loads sooner.
  return storyMinute < hours(-22) ? rhythm * 0.22 : rhythm;
}

/** A canary takes half of the traffic. */
function releaseAt({ releases }: Service, storyMinute: number, random: Random): string | undefined {
  return releases.findLast(
    ([, since, canaryUntil = since]) => since <= storyMinute && (canaryUntil <= storyMinute || random.chance(0.5)),
  )?.[0];
}

function record(service: Service, route: Route, random: Random, minute: number, storyMinute: number): DemoTrace {
  const release = releaseAt(service, storyMinute, random);
  const trace = new Recorder(random, (minute + random.fraction()) * MINUTE_MS, storyMinute, release);
  route.run(trace);
  const resource = {
    "service.name": service.name,
    "service.version": release,
    "deployment.environment.name": route.environment ?? "production",
    "telemetry.sdk.language": service.language,
  };
  return { traceId: random.hex(32), resource, spans: trace.spans, endMs: trace.nowMs };
}

function tracesStartingIn(minute: number, incident: Date): DemoTrace[] {
  const storyMinute = minute - +incident / MINUTE_MS;
  const random = new Random(`minute ${storyMinute}`);
  const load = busyness(storyMinute);
  return SERVICES.flatMap((service) =>
    service.routes.flatMap((route) =>
      Array.from({ length: random.poisson(route.perMinute * load) }, () =>
        record(service, route, random, minute, storyMinute),
      ),
    ),
  );
}

/**
 * The traces that end in a window. Each minute's traffic follows from its distance to the incident alone, so windows
 * may be cut anywhere and sent any number of times, and every demo tells the same story whenever it starts.
 */
export function demoTraces({ from, to }: TimeWindow, incident: Date): DemoTrace[] {
  const traces: DemoTrace[] = [];
  for (let minute = Math.floor(+from / MINUTE_MS) - LONGEST_TRACE_MINUTES; minute * MINUTE_MS < +to; minute++) {
    traces.push(...tracesStartingIn(minute, incident).filter(({ endMs }) => endMs >= +from && endMs < +to));
  }
  return traces;
}
