import { expect, type Page } from "@playwright/test";
import { otlpJson, type TestSpan } from "@/testing/spans";
import { freePort } from "../../db/embedded/free-port";
import { test as base, type Lastword, type Running } from "./command";

/** Not a loopback name, so it means team mode. The server still listens on loopback, where the browser is told to look. */
export const TEAM_HOST = "lastword.test";
export const PASSWORD = "a long test password";
export const ADMIN_EMAIL = "admin@example.com";

export const test = base.extend({
  launchOptions: [
    ({ launchOptions }, use) => {
      const args = [`--host-resolver-rules=MAP ${TEAM_HOST} 127.0.0.1`, "--no-proxy-server"];
      return use({ ...launchOptions, args: [...(launchOptions.args ?? []), ...args] });
    },
    { scope: "worker" },
  ],
});

/** One caller of a server: a stranger, a session's cookie or a bearer secret. It follows no redirect. */
export class Client {
  constructor(
    readonly url: string,
    readonly headers: Record<string, string> = {},
  ) {}

  with(headers: Record<string, string>): Client {
    return new Client(this.url, { ...this.headers, ...headers });
  }

  bearer(secret: string): Client {
    return new Client(this.url, { authorization: `Bearer ${secret}` });
  }

  request(method: string, path: string, body?: unknown): Promise<Response> {
    const headers = { "content-type": "application/json", ...this.headers };
    return fetch(this.url + path, { method, headers, body: JSON.stringify(body), redirect: "manual" });
  }

  async status(method: string, path: string, body?: unknown): Promise<number> {
    const response = await this.request(method, path, body);
    await response.arrayBuffer();
    return response.status;
  }

  /** The reply of a request that must succeed. */
  async json(method: string, path: string, body?: unknown) {
    const response = await this.request(method, path, body);
    const text = await response.text();
    expect(response.ok, `${method} ${path}: ${text}`).toBe(true);
    return JSON.parse(text);
  }

  /** Posts to a way in, and becomes the session that it answers with. */
  async enter(path: string, body: object): Promise<Client> {
    const response = await this.request("POST", path, body);
    expect(response.status, await response.text()).toBe(200);
    const cookies = response.headers.getSetCookie().map((cookie) => cookie.split(";")[0]);
    return this.with({ cookie: cookies.join("; ") });
  }

  signIn(email: string, password = PASSWORD): Promise<Client> {
    return this.enter("/api/auth/sign-in", { email, password });
  }

  /** Invites a new person, who joins. */
  async addMember(email: string, role: string, project = "default"): Promise<Client> {
    const { url } = await this.json("POST", `/api/v1/invitations?project=${project}`, { email, role });
    return new Client(this.url).enter("/api/auth/join", { token: tokenOf(url), name: email, password: PASSWORD });
  }

  /** A client that holds a new ingest key of the project. */
  async newSender(project = "default"): Promise<Client> {
    return this.bearer((await this.json("POST", `/api/v1/ingest-keys?project=${project}`, { name: "Sender" })).secret);
  }

  send(spans: TestSpan[]): Promise<number> {
    return this.status("POST", "/v1/traces", JSON.parse(otlpJson(spans)));
  }
}

export function tokenOf(link: string): string {
  return new URL(link).searchParams.get("token") ?? "";
}

export interface Team {
  server: Running;
  settings: Record<string, string>;
  /** For the browser. */
  publicUrl: string;
  /** Empty once there is an admin. */
  setupLink: string;
  stranger: Client;
}

export async function startTeam(lastword: Lastword, given: Record<string, string> = {}): Promise<Team> {
  const port = given.PORT ?? String(await freePort());
  const settings = { PORT: port, PUBLIC_URL: `http://${TEAM_HOST}:${port}`, ALERT_INTERVAL_SECONDS: "1", ...given };
  const server = await lastword.start(settings);
  const [setupLink = ""] = /\S+\/setup\?token=\w+/.exec(server.output()) ?? [];
  return { server, settings, publicUrl: settings.PUBLIC_URL, setupLink, stranger: new Client(server.url) };
}

export function createAdmin({ stranger, setupLink }: Team): Promise<Client> {
  const admin = { token: tokenOf(setupLink), name: "Admin", email: ADMIN_EMAIL, password: PASSWORD };
  return stranger.enter("/api/auth/setup", admin);
}

export async function signInOn(page: Page, email: string, password = PASSWORD): Promise<void> {
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill(password);
  await page.getByRole("button", { name: "Sign in" }).click();
}

/** Clicks until it has an effect: before the page's script has loaded, a button does nothing. */
export async function openWith(page: Page, button: string, role: "dialog" | "menu" = "dialog") {
  const opened = page.getByRole(role);
  await expect(async () => {
    if (!(await opened.isVisible())) await page.getByRole("button", { name: button }).click({ timeout: 2000 });
    await expect(opened).toBeVisible({ timeout: 2000 });
  }).toPass();
  return opened;
}

/** Collects what the content security policy blocked, and uncaught errors. */
export function watchForFaults(page: Page): string[] {
  const faults: string[] = [];
  page.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(`${page.url()}: ${error.message}`));
  return faults;
}
