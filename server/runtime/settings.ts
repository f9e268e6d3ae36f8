import { homedir } from "node:os";
import path from "node:path";
import envPaths from "env-paths";
import { z } from "zod";
import { UserError } from "@/lib/base/user-error";
import { MAX_RETENTION_DAYS } from "@/lib/model/project";
import { type OidcSettings, oidcSettings, oidcVariables } from "../auth/oidc-settings";
import { isLoopback } from "../http/loopback";

const LOG_LEVELS = ["debug", "info", "warn", "error", "silent"] as const;

export const MIN_SECRET_KEY_LENGTH = 32;

export interface Settings {
  port: number;
  /** The addresses to listen on. */
  hosts: string[];
  /** Null when OTLP/gRPC is off. */
  grpcPort: number | null;
  /** Null starts the embedded Postgres. */
  databaseUrl: string | null;
  dataDir: string;
  /** An origin: no path and no trailing slash. */
  publicUrl: string;
  /** A change to ask for, if any. The retention in force is stored, and comes with each project. */
  askedRetentionDays: number | null;
  alertIntervalSeconds: number;
  /** Whether channels may reach private and loopback addresses in team mode too. */
  allowPrivateChannels: boolean;
  /** Null uses the one generated into the data directory. */
  secretKey: string | null;
  /** What a scrape of /metrics must send. Without one, only local mode serves them. */
  metricsToken: string | null;
  logLevel: (typeof LOG_LEVELS)[number];
  /** Addresses, ranges or named ranges whose X-Forwarded-For is believed. */
  trustedProxies: string[];
  /** Null when single sign-on is off. */
  oidc: OidcSettings | null;
  mode: "local" | "team";
}

type Environment = Record<string, string | undefined>;

function wholeNumber(min: number, max: number): z.ZodType<number, string> {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.string().regex(/^\d+$/, error).transform(Number).pipe(z.number(error).min(min, error).max(max, error));
}

function areProxies(entries: string[]): boolean {
  const proxy = z.union([z.enum(["loopback", "linklocal", "uniquelocal"]), z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()]);
  // Trusting every address would let any client choose its own.
  return entries.every((entry) => proxy.safeParse(entry).success && !entry.endsWith("/0"));
}

const port = wholeNumber(1, 65_535);

const variables = z.object({
  PORT: port.default(4318),
  HOST: z
    .string()
    .transform((host) => host.toLowerCase().replace(/^\[(.*)\]$/, "$1"))
    .pipe(z.union([z.ipv6(), z.hostname()], "must be a host name or an IP address, without a port"))
    .default("localhost"),
  GRPC_PORT: z
    .string()
    .toLowerCase()
    .pipe(z.union([z.literal("off"), port], 'must be a whole number from 1 to 65535, or "off"'))
    .default(4317),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "must look like postgres://user:password@host:5432/database")
    .optional(),
  DATA_DIR: z.string().optional(),
  PUBLIC_URL: z
    .url({ protocol: /^https?$/, error: "must be an http or https URL, such as https://lastword.example.com" })
    .pipe(z.string().regex(/^[^@?#]*$/, "must have no credentials, query or fragment"))
    .refine(
      (url) => /^\/*$/.test(URL.parse(url)?.pathname ?? ""),
      "must have no path, since Lastword cannot be served under one. Give it a host name or a port of its own, such as https://lastword.example.com",
    )
    .optional(),
  RETENTION_DAYS: wholeNumber(0, MAX_RETENTION_DAYS).optional(),
  ALERT_INTERVAL_SECONDS: wholeNumber(1, 3600).default(15),
  ALLOW_PRIVATE_CHANNELS: z.stringbool("must be true or false").default(false),
  SECRET_KEY: z
    .string()
    .min(
      MIN_SECRET_KEY_LENGTH,
      `must be at least ${MIN_SECRET_KEY_LENGTH} characters, as from \`openssl rand -hex 32\``,
    )
    .optional(),
  METRICS_TOKEN: z.string().min(16, "must be at least 16 characters, as from `openssl rand -hex 16`").optional(),
  TRUSTED_PROXIES: z
    .string()
    .transform((list) => list.toLowerCase().match(/[^\s,]+/g) ?? [])
    .refine(
      areProxies,
      "must be addresses or ranges separated by commas, such as 10.0.0.0/8, or loopback or uniquelocal",
    )
    .default([]),
  ...oidcVariables.shape,
  LOG_LEVEL: z
    .string()
    .toLowerCase()
    .pipe(z.enum(LOG_LEVELS, `must be one of ${LOG_LEVELS.join(", ")}`))
    .default("info"),
});

/** Throws a UserError that names each variable that is wrong. A blank variable counts as unset. */
export function readSettings(environment: Environment = process.env): Settings {
  const given = Object.fromEntries(
    Object.keys(variables.shape).map((name) => [name, environment[name]?.trim() || undefined]),
  );
  const parsed = variables.safeParse(given);
  if (!parsed.success) {
    throw new UserError(parsed.error.issues.map((issue) => describeIssue(issue, given)).join(" "));
  }
  const values = parsed.data;
  // `localhost` leads to no other address of the loopback network.
  const ownName = /^127\./.test(values.HOST) && values.HOST !== "127.0.0.1" ? values.HOST : "localhost";
  const publicUrl = new URL(values.PUBLIC_URL ?? `http://${ownName}:${values.PORT}`);
  return {
    port: values.PORT,
    hosts: values.HOST === "localhost" ? ["127.0.0.1", "::1"] : [values.HOST],
    grpcPort: values.GRPC_PORT === "off" ? null : values.GRPC_PORT,
    databaseUrl: values.DATABASE_URL ?? null,
    dataDir: resolveDataDir(values.DATA_DIR),
    publicUrl: publicUrl.origin,
    askedRetentionDays: values.RETENTION_DAYS ?? null,
    alertIntervalSeconds: values.ALERT_INTERVAL_SECONDS,
    allowPrivateChannels: values.ALLOW_PRIVATE_CHANNELS,
    secretKey: values.SECRET_KEY ?? null,
    metricsToken: values.METRICS_TOKEN ?? null,
    logLevel: values.LOG_LEVEL,
    trustedProxies: values.TRUSTED_PROXIES,
    oidc: oidcSettings(values),
    mode: isLoopback(values.HOST) && isLoopback(publicUrl.hostname) ? "local" : "team",
  };
}

function describeIssue(issue: z.core.$ZodIssue, given: Environment): string {
  const name = String(issue.path[0]);
  // A URL may hold a password.
  const got = /_(URL|KEY|SECRET|TOKEN)$/.test(name) ? "" : ` (got ${JSON.stringify(given[name])})`;
  return `${name} ${issue.message}${got}.`;
}

function resolveDataDir(given: string | undefined): string {
  // Only a shell expands the tilde: an env file or a service unit passes it on as it is.
  if (given) return path.resolve(given.replace(/^~(?=$|\/)/, () => homedir()));
  // Postgres never runs as root, and no other user can enter root's home.
  if (process.getuid?.() === 0) return "/var/lib/lastword";
  return envPaths("lastword", { suffix: "" }).data;
}
