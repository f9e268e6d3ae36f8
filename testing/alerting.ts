import { pino } from "pino";
import { onTestFinished } from "vitest";
import type { SavedChannel } from "@/lib/alerts/schemas/channel";
import { completeRule, type Rule, ruleBody } from "@/lib/alerts/schemas/rule";
import { floorTo, HOUR_MS } from "@/lib/base/time";
import { createChannel } from "@/server/alerts/channels";
import type { AlertContext } from "@/server/alerts/context";
import { deliverDue } from "@/server/alerts/deliver";
import { evaluateRules } from "@/server/alerts/evaluate";
import { explainAlerts } from "@/server/alerts/explain-alerts";
import { refreshIncidents } from "@/server/alerts/figures";
import { createRule } from "@/server/alerts/rules";
import { readSettings } from "@/server/runtime/settings";
import type { TestIngest, TestProject } from "./ingest";
import { type Receiver, startReceiver } from "./receiver";
import { call } from "./spans";

export interface AlertingTest {
  context: AlertContext;
  /** Its `now` is the test's clock. */
  scope: TestProject;
  receiver: Receiver;
  channel: SavedChannel;
  logLines: string[];
  /** A truncated rate above 20% of at least 10 calls in 5 minutes, with no holds, unless told otherwise. */
  addRule(fields?: object): Promise<Rule>;
  /** Calls that ended a second ago. */
  send(count: number, options?: Parameters<typeof call>[0]): Promise<void>;
  /** Moves the clock on, and runs every job once. */
  tick(seconds?: number): Promise<void>;
  deliver(): Promise<void>;
  /** The types of the webhooks received so far, without "alert.". */
  types(): string[];
}

/** A project with a webhook to a loopback server, on a clock of its own. It is deleted when the test ends. */
export async function startAlertingTest({ db, newProject }: TestIngest): Promise<AlertingTest> {
  const logLines: string[] = [];
  const log = pino({ level: "debug" }, { write: (line) => logLines.push(line) });
  const context = { db, log, settings: readSettings({ SECRET_KEY: "k".repeat(32) }) };
  const scope = await newProject(floorTo(Date.now() - 12 * HOUR_MS, HOUR_MS));
  const receiver = await startReceiver();
  onTestFinished(async () => {
    await receiver[Symbol.asyncDispose]();
    await db.writer`delete from projects where id = ${scope.project.id}`;
  });
  const channel = await createChannel(scope, context.settings, { type: "webhook", name: "Hook", url: receiver.url });
  const usual = {
    name: "Cut-offs",
    metric: "truncated_rate",
    threshold: 0.2,
    min_calls: 10,
    delay_seconds: 0,
    resolve_after_seconds: 0,
  };
  const deliver = (): Promise<void> => deliverDue(context, () => scope.now);
  return {
    ...{ context, scope, receiver, channel, logLines, deliver },
    addRule: (fields) =>
      createRule(scope, completeRule(ruleBody.parse({ ...usual, channel_ids: [channel.id], ...fields }))),
    send: async (count, options) => {
      const durationMs = options?.durationMs ?? 1200;
      await scope.send(
        Array.from({ length: count }, () => call({ start: +scope.now - 1000 - durationMs, durationMs, ...options })),
      );
    },
    tick: async (seconds = 15) => {
      scope.now = new Date(+scope.now + seconds * 1000);
      await evaluateRules(context, scope.now);
      await explainAlerts(context, scope.now);
      await refreshIncidents(context, scope.now);
      await deliver();
    },
    types: () => receiver.received.map(({ json }) => json.type.replace("alert.", "")),
  };
}
