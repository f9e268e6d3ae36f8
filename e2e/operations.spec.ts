import { once } from "node:events";
import { request as httpRequest } from "node:http";
import { expect } from "@playwright/test";
import { call, otlpJson } from "@/testing/spans";
import { type Running, test } from "./support/command";

const JSON_BODY = { "content-type": "application/json" };

function send({ url }: Running, body: string) {
  return fetch(`${url}/v1/traces`, { method: "POST", headers: JSON_BODY, body });
}

test("SIGTERM under load answers what has begun, and keeps exactly what it acknowledged", async ({ lastword }) => {
  const server = await lastword.start();
  const statuses: number[] = [];
  async function sender() {
    for (let batches = 0; batches < 2000; batches++) {
      const response = await send(server, otlpJson(Array.from({ length: 50 }, () => call()))).catch(() => null);
      if (!response) return;
      statuses.push(response.status);
      await response.arrayBuffer();
    }
  }
  const senders = Promise.all([sender(), sender(), sender(), sender()]);
  const slow = httpRequest(`${server.url}/v1/traces`, {
    method: "POST",
    headers: { ...JSON_BODY, expect: "100-continue" },
  });
  await once(slow, "continue");
  await expect.poll(() => statuses.length, { intervals: [10] }).toBeGreaterThan(8);

  server.child.kill("SIGTERM");
  await senders;
  const [response] = await once(slow.end(otlpJson([call()])), "response");
  expect(response.resume().statusCode).toBe(200);
  expect(await server.exited).toBe(0);
  expect(server.output()).not.toContain('"level":"error"');

  const restarted = await lastword.start();
  const { calls } = await (await fetch(`${restarted.url}/api/v1/metrics`)).json();
  expect(calls).toBe(statuses.filter((status) => status === 200).length * 50 + 1);
});

test("/metrics counts what ingest did, and asks for its token", async ({ lastword }) => {
  const token = "a-token-for-the-scraper";
  const server = await lastword.start({ METRICS_TOKEN: token });
  const scrape = (given: string) => fetch(`${server.url}/metrics`, { headers: { authorization: `Bearer ${given}` } });
  const values = async () => {
    const lines = (await (await scrape(token)).text()).split("\n").filter((line) => line.startsWith("lastword_"));
    return Object.fromEntries(lines.map((line) => [line.replace(/ \S+$/, ""), Number(line.split(" ").at(-1))]));
  };
  expect([(await fetch(`${server.url}/metrics`)).status, (await scrape("another")).status]).toEqual([401, 401]);

  const spans = [call(), call()];
  await send(server, otlpJson([...spans, call({ start: Date.UTC(2020, 0) })]));
  await send(server, otlpJson([spans[0]]));
  await send(server, "not JSON");
  await expect.poll(values).toMatchObject({
    'lastword_ingest_records_total{project="default",signal="traces",result="stored"}': 2,
    'lastword_ingest_records_total{project="default",signal="traces",result="duplicate"}': 1,
    'lastword_ingest_rejections_total{project="default",reason="too_old"}': 1,
    'lastword_ingest_requests_total{transport="http",result="ok"}': 2,
    'lastword_ingest_requests_total{transport="http",result="bad_request"}': 1,
    'lastword_ingest_duration_seconds_count{transport="http"}': 2,
    'lastword_task_failures_total{task="retention"}': 0,
    lastword_database_up: 1,
    lastword_rollup_pending_changes: 0,
    lastword_rollup_lag_seconds: 0,
  });
});
