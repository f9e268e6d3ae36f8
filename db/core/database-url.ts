import { UserError } from "@/lib/base/user-error";

/** The parameters whose value may hold an `@`. */
const TEXT_PARAMETER = /^(user|password|dbname|host|application_name|options|search_path|sslrootcert|sslcert|sslkey)=/;
const HOST_AND_PORT = /^(\[[^\]]*\]|[^:]*)(:\d*)?$/;

/** As the driver splits it. `URL` would refuse a list of hosts, and a password with a `#`. */
function split(url: string): { start: string; hosts: string; path: string; query: string } {
  const [, start = "", path = "", query = ""] = /^([^/]*\/\/[^/?]*)(\/[^?]*)?(?:\?(.*))?$/s.exec(url) ?? [];
  return { start, hosts: start.slice(Math.max(start.lastIndexOf("@"), start.lastIndexOf("/")) + 1), path, query };
}

export function invalidUrl(): UserError {
  return new UserError("DATABASE_URL is not a valid URL. Percent-encode any @ : / ? # or % in its password.");
}

/** A `/` or `?` in a password turns its pieces into a host, a database or a parameter, which errors and DNS would be told. */
export function checkUrl(url: string): void {
  const { hosts, path, query } = split(url);
  const strayAt =
    path.includes("@") || query.split("&").some((pair) => pair.includes("@") && !TEXT_PARAMETER.test(pair));
  if (strayAt || !hosts.split(",").every((host) => HOST_AND_PORT.test(host))) throw invalidUrl();
}

export function parametersOf(url: string): URLSearchParams {
  return new URLSearchParams(split(url).query.split("#")[0]);
}

/** The driver lets a URL's parameters win over its options, so what must hold goes here. */
export function withParameters(url: string, parameters: Record<string, string>): string {
  const { start, path } = split(url);
  const replaced = Object.keys(parameters).map((name) => name.toLowerCase());
  const kept = [...parametersOf(url)].filter(([name]) => !replaced.includes(name.toLowerCase()));
  return `${start}${path.split("#")[0]}?${new URLSearchParams([...kept, ...Object.entries(parameters)])}`;
}

/** Sends each setting twice, since some hosts' proxies, such as Neon's, pass on only the flags in `options`. */
export function withSettings(url: string, settings: Record<string, string>): string {
  const flags = Object.entries(settings).map(([name, value]) => `-c ${name}=${value.replace(/[\s\\]/g, "\\$&")}`);
  const options = [parametersOf(url).get("options") ?? [], flags].flat().join(" ");
  return withParameters(url, { ...settings, options });
}

/** Uses TLS where the server offers it, as psql does, unless the URL or the environment says how to. */
export function preferringTls(url: string, { PGSSLMODE, PGSSL }: Record<string, string | undefined>): string {
  const given = parametersOf(url);
  const isChosen =
    PGSSLMODE || PGSSL || ["ssl", "sslmode", "sslrootcert", "sslcert", "sslkey"].some((name) => given.get(name));
  return isChosen ? url : withParameters(url, { sslmode: "prefer" });
}
