import { once } from "node:events";
import { createServer } from "node:http";
import { expect } from "@playwright/test";
import { call, span } from "@/testing/spans";
import {
  BODIES,
  createSamples,
  EXCEPTIONS,
  LEVELS,
  type Level,
  MARKER,
  QUERIES,
  SHARED_PARAMETERS,
} from "./support/access-rules";
import { type AppRoute, findAppRoutes } from "./support/app-routes";
import { ADMIN_EMAIL, type Client, createAdmin, signInOn, startTeam, test, watchForFaults } from "./support/team";

const nameOf = ({ method, pattern }: AppRoute): string => `${method} ${pattern}`;
const parametersOf = ({ pattern }: AppRoute): string[] => [...pattern.matchAll(/([^/]*)\/\[/g)].map(([, name]) => name);

function neededFor(route: AppRoute): Level {
  const listed = LEVELS.find((level) =>
    [nameOf(route), route.pattern].some((name) => EXCEPTIONS[level].includes(name)),
  );
  return listed ?? (route.method === "GET" ? "viewer" : "member");
}

const reaches = (level: Level, needed: Level): boolean => LEVELS.indexOf(level) >= LEVELS.indexOf(needed);

test("every page and route checks its caller", async ({ lastword, page }) => {
  test.slow();
  const team = await startTeam(lastword, { ALLOW_PRIVATE_CHANNELS: "true" });
  const { stranger } = team;
  const serverAdmin = await createAdmin(team);
  await serverAdmin.json("POST", "/api/v1/projects", { slug: "other" });
  const token = async (role: string, project: string): Promise<Client> =>
    stranger.bearer(
      (await serverAdmin.json("POST", `/api/v1/api-tokens?project=${project}`, { name: role, role })).secret,
    );
  const insiders: [string, Level, Client][] = [
    ["a viewer", "viewer", await serverAdmin.addMember("viewer@example.com", "viewer")],
    ["a viewer's token", "viewer", await token("viewer", "default")],
    ["a member", "member", await serverAdmin.addMember("member@example.com", "member")],
    ["an admin", "admin", await serverAdmin.addMember("lead@example.com", "admin")],
    ["an admin's token", "admin", await token("admin", "default")],
    ["a server admin", "server_admin", serverAdmin],
  ];
  const outsiders = {
    "an admin of another project": await serverAdmin.addMember("outsider@example.com", "admin", "other"),
    "a token of another project": await token("admin", "other"),
  };
  const [sender, otherSender] = [await serverAdmin.newSender(), await serverAdmin.newSender("other")];
  // With no trace, the other project's pages would all be the first-run page.
  expect(await otherSender.send([call({ finish: "length" })])).toBe(200);
  const receiver = createServer((_request, response) => response.end())
    .listen(0, "127.0.0.1")
    .unref();
  await once(receiver, "listening");
  const samples = await createSamples(serverAdmin, sender, `http://127.0.0.1:${receiver.address().port}/`);

  const routes = await findAppRoutes(stranger);
  const guarded = routes.filter((route) => neededFor(route) !== "anyone");
  const inProject = guarded.filter((route) => neededFor(route) !== "signed_in");
  const pathOf = ({ pattern }: AppRoute): string =>
    pattern.replace(/([^/]*)\/\[.*?\]/g, (_match, name) => `${name}/${samples[name]}`);

  const addressOf = (route: AppRoute, project: string): string =>
    `${pathOf(route)}?${[QUERIES[nameOf(route)], `project=${project}`].filter(Boolean).join("&")}`;

  async function visit(client: Client, route: AppRoute, project: string) {
    const address = addressOf(route, project);
    const body = route.method === "GET" ? undefined : (BODIES[nameOf(route)] ?? {});
    const response = await client.request(route.method, address, body);
    const leaks = (await response.text()).includes(MARKER);
    return { address, status: response.status, location: response.headers.get("location"), leaks };
  }

  async function expectRefusal(who: string, client: Client, route: AppRoute, statuses: number[], project = "default") {
    const { status, leaks } = await visit(client, route, project);
    expect.soft(statuses, `${nameOf(route)} as ${who}`).toContain(status);
    expect.soft(leaks, `${nameOf(route)} shows the project to ${who}`).toBe(false);
  }

  await test.step("e2e/support/access-rules.ts covers what is under app/, and no more", () => {
    const names = routes.flatMap((route) => [nameOf(route), route.pattern]);
    expect(names).toEqual(
      expect.arrayContaining([...Object.values(EXCEPTIONS).flat(), ...Object.keys({ ...BODIES, ...QUERIES })]),
    );
    const lackingSample = routes.filter((route) => parametersOf(route).some((name) => !samples[name]));
    expect(lackingSample.map(nameOf)).toEqual([]);
  });

  await test.step("a stranger and an ingest key are sent to sign in, or get 401", async () => {
    for (const route of guarded) {
      for (const [who, client] of Object.entries({ "a stranger": stranger, "an ingest key": sender })) {
        const { address, status, location, leaks } = await visit(client, route, "default");
        const next = location && new URL(location, team.publicUrl).searchParams.get("next");
        const expected = route.isPage ? { status: 307, next: address } : { status: 401, next: null };
        expect.soft({ status, next, leaks }, `${nameOf(route)} as ${who}`).toEqual({ ...expected, leaks: false });
      }
    }
    for (const path of ["/v1/traces", "/v1/logs", "/api/public/otel/v1/traces", "/metrics"]) {
      const statuses = [stranger, serverAdmin].map((client) => client.status("POST", path, {}));
      expect.soft(await Promise.all(statuses), path).toEqual([401, 401]);
    }
  });

  const lastChange = async () => (await serverAdmin.json("GET", "/api/v1/audit-events?limit=1")).events;
  const before = await lastChange();

  await test.step("a role reads what it may, and gets 403 for the rest", async () => {
    for (const route of inProject) {
      for (const [who, level, client] of insiders) {
        if (!reaches(level, neededFor(route))) await expectRefusal(who, client, route, [403]);
        else if (route.method === "GET" && level === neededFor(route)) {
          // This also proves the samples real, without which every 404 below would mean nothing.
          expect.soft((await visit(client, route, "default")).status, `${nameOf(route)} as ${who}`).toBe(200);
        }
      }
    }
  });

  await test.step("from another project there is nothing to see, even with its ids", async () => {
    for (const [who, client] of Object.entries(outsiders)) {
      for (const route of inProject) {
        const refusal = neededFor(route) === "server_admin" ? [403, 404] : [404];
        await expectRefusal(who, client, route, refusal);
        if (parametersOf(route).some((name) => !SHARED_PARAMETERS.includes(name))) {
          await expectRefusal(`${who}, naming their own`, client, route, refusal, "other");
        } else if (route.method === "GET") {
          expect.soft((await visit(client, route, "other")).leaks, `${nameOf(route)} in the other project`).toBe(false);
        }
      }
      expect((await client.json("GET", "/api/v1/projects")).projects).toMatchObject([{ slug: "other" }]);
      const rule = { name: "Borrowed", metric: "truncated_rate", threshold: 0.5, channel_ids: [samples.channels] };
      expect(await client.status("POST", "/api/v1/alert-rules?project=other", rule)).toBe(400);
      expect(
        await client.status("POST", "/api/v1/silences?project=other", { rule_id: samples.rules, minutes: 5 }),
      ).toBe(400);
    }
    expect(await lastChange()).toEqual(before);
  });

  await test.step("the same trace id in two projects is two traces", async () => {
    const twin = span({ traceId: samples.traces, spanId: samples.spans, name: "twin" });
    expect(await otherSender.send([twin, call({ parent: twin, finish: "content_filter" })])).toBe(200);
    const [outsider, path] = [outsiders["a token of another project"], `/api/v1/traces/${twin.traceId}`];
    const original = { name: MARKER, span_count: 6, chips: ["truncated"] };
    expect(await outsider.json("GET", path)).toMatchObject({ name: "twin", span_count: 2, chips: ["blocked"] });
    expect(await serverAdmin.json("GET", path)).toMatchObject(original);
    expect((await outsider.request("DELETE", path)).ok).toBe(true);
    expect(await serverAdmin.json("GET", path)).toMatchObject(original);
  });

  await test.step("every page runs under the content security policy", async () => {
    const faults = watchForFaults(page);
    await page.goto(`${team.publicUrl}/account`);
    await signInOn(page, ADMIN_EMAIL);
    await page.waitForURL("**/account");
    for (const route of guarded.filter(({ isPage }) => isPage)) {
      await page.context().clearCookies({ name: /zone$/ });
      await page.goto(`${team.publicUrl}${addressOf(route, "default")}`);
      // It moves on by itself, which would break off the reading below.
      if (route.pattern === "/signed-in") await page.waitForURL(({ pathname }) => pathname === "/");
      // The last thing that hydration does is to save the time zone.
      await expect.poll(() => page.evaluate(() => document.cookie), route.pattern).toContain("zone=");
    }
    expect(faults).toEqual([]);
  });
});

test("the icons, the manifest, robots.txt and the SDK need no sign-in", async ({ lastword }) => {
  const { stranger } = await startTeam(lastword);
  const { icons } = await stranger.json("GET", "/manifest.webmanifest");
  for (const path of ["/favicon.ico", "/apple-touch-icon.png", ...icons.map(({ src }) => src)]) {
    expect((await stranger.request("GET", path)).headers.get("content-type"), path).toMatch(/^image\//);
  }
  expect(await (await stranger.request("GET", "/robots.txt")).text()).toBe("User-agent: *\nDisallow: /\n");
  expect(await stranger.status("GET", "/lastword-sdk.tgz")).toBe(200);
  expect(await stranger.status("GET", "/lastword-sdk-python.tar.gz")).toBe(200);
});
