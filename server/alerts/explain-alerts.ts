import { listUnexplainedAlerts, saveAlertExplanation } from "@/db/alerts/alerts";
import { releaseMessage } from "@/db/alerts/deliveries";
import { findIncident, updateIncident } from "@/db/alerts/incidents";
import { changeAlerting, type Store } from "@/db/alerts/store";
import type { QueryScope } from "@/db/core/scope";
import { fixesFor } from "@/lib/alerts/fixes";
import { windowOf } from "@/lib/alerts/measurement";
import { alertMessage } from "@/lib/alerts/message";
import type { Alert, Explanation } from "@/lib/alerts/schemas/incident";
import type { Measurement } from "@/lib/alerts/schemas/rule";
import { whatChangedSentence } from "@/lib/alerts/wording";
import { type AlertContext, scopeOf, siteOf } from "./context";
import { explain } from "./explain";
import { findStart } from "./extent";
import { createMeter } from "./meter";

const ALERTS_PER_RUN = 10;

/** A burst may have been half delivered when the rule fired, and the message must count what its link will list. */
async function recount(scope: QueryScope, alert: Alert): Promise<Measurement> {
  const measurement = await createMeter(scope).whole(alert, windowOf(alert.at_firing));
  return measurement.count === alert.at_firing.count ? alert.at_firing : measurement;
}

async function explainAlert({ settings, log }: AlertContext, scope: QueryScope, fired: Alert): Promise<void> {
  const window = windowOf(fired.at_firing);
  const start = await findStart(scope, fired).catch((err: unknown) => {
    log.warn({ err }, "The start of an alert could not be found");
    return window.from;
  });
  const explanation = await explain(scope, fired, window, log, new Date(Math.min(+start, +window.from)));
  const at_firing = await recount(scope, fired).catch(() => fired.at_firing);
  const { onset, usual } = explanation;
  await changeAlerting(scope, async (store) => {
    const alert = await saveAlertExplanation(store, fired.id, {
      since: onset ?? start.toISOString(),
      usual,
      what_changed: whatChangedSentence(explanation),
      first_step:
        fired.cause &&
        explanation.fix &&
        (explanation.mix?.sentence ?? fixesFor(fired.cause, explanation)[0]?.title ?? null),
      at_firing,
    });
    if (!alert) return;
    const asFired = {
      ...alert,
      cause: at_firing.cause,
      latest: at_firing,
      last_breach: at_firing,
      notified_at: null,
      resolution: null,
    };
    await releaseMessage(store, alert.id, alertMessage(asFired, siteOf(store, settings), new Date(alert.fired_at)));
    await explainIncident(store, alert, explanation);
  });
}

/** An incident takes its explanation and its start from the alert that opened it. */
async function explainIncident(store: Store, alert: Alert, explanation: Explanation): Promise<void> {
  const incident = await findIncident(store, alert.incident_id);
  if (!incident || incident.threshold === null || incident.explanation) return;
  await updateIncident(store, incident.id, {
    explanation,
    started_at: alert.since,
    refresh_at: store.now.toISOString(),
  });
}

/** Finds what changed for alerts that have just fired, and lets their first message go. It is too slow to do while evaluating. */
export async function explainAlerts(context: AlertContext, now: Date): Promise<void> {
  for (const alert of await listUnexplainedAlerts(context.db, ALERTS_PER_RUN)) {
    const scope = await scopeOf(context, alert.project_id, now);
    if (scope) await explainAlert(context, scope, alert);
  }
}
