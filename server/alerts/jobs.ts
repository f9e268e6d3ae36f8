import { pruneAlertHistory } from "@/db/alerts/retention";
import { HOUR_MS } from "@/lib/base/time";
import type { Job } from "../jobs/scheduler";
import type { AlertContext } from "./context";
import { deliverDue } from "./deliver";
import { evaluateRules } from "./evaluate";
import { explainAlerts } from "./explain-alerts";
import { refreshIncidents } from "./figures";

/** Each step has its own job, so that a slow query or receiver holds up no other. */
export function alertJobs(context: AlertContext): Job[] {
  return [
    {
      name: "evaluate alert rules",
      everyMs: context.settings.alertIntervalSeconds * 1000,
      run: (now) => evaluateRules(context, now),
    },
    { name: "explain alerts", everyMs: 500, queues: ["unexplained_alerts"], run: (now) => explainAlerts(context, now) },
    { name: "deliver notifications", everyMs: 500, queues: ["deliveries"], run: () => deliverDue(context) },
    // Many incidents are open when traffic is at its worst, and their figures must not slow ingest.
    {
      name: "refresh incidents",
      everyMs: 1000,
      queues: ["incidents"],
      share: 0.15,
      run: (now) => refreshIncidents(context, now),
    },
    { name: "prune alert history", everyMs: HOUR_MS, run: (now) => pruneAlertHistory(context.db, now) },
  ];
}
