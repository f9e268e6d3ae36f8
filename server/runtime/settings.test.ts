import { homedir } from "node:os";
import path from "node:path";
import { expect, test } from "vitest";
import { readSettings } from "./settings";

test("needs no setting", () => {
  expect(readSettings({})).toMatchObject({
    port: 4318,
    hosts: ["127.0.0.1", "::1"],
    grpcPort: 4317,
    databaseUrl: null,
    publicUrl: "http://localhost:4318",
    askedRetentionDays: null,
    alertIntervalSeconds: 15,
    mode: "local",
  });
});

test("a blank variable is unset, and a line end from an env file changes nothing", () => {
  expect(readSettings({ PORT: "", DATABASE_URL: " ", HOST: "" })).toEqual(readSettings({}));
  expect(readSettings({ PORT: "8080\r" })).toEqual(readSettings({ PORT: "8080" }));
});

test.each([
  [{ PORT: "8080" }, { publicUrl: "http://localhost:8080" }],
  [{ GRPC_PORT: "OFF" }, { grpcPort: null }],
  [{ GRPC_PORT: "9000" }, { grpcPort: 9000 }],
  [{ RETENTION_DAYS: "0" }, { askedRetentionDays: 0 }],
  [{ DATA_DIR: "~/traces" }, { dataDir: path.join(homedir(), "traces") }],
  [{ DATA_DIR: "data" }, { dataDir: path.resolve("data") }],
  [{ HOST: "[::1]" }, { hosts: ["::1"], mode: "local" }],
  [{ HOST: "127.0.0.2" }, { publicUrl: "http://127.0.0.2:4318", mode: "local" }],
  [{ PUBLIC_URL: "http://127.0.0.1:9000/" }, { publicUrl: "http://127.0.0.1:9000", mode: "local" }],
  [{ HOST: "0.0.0.0" }, { mode: "team" }],
  [{ HOST: "::" }, { mode: "team" }],
  [{ PUBLIC_URL: "https://lastword.example.com" }, { mode: "team" }],
  [{ PUBLIC_URL: "http://127.0.0.1.example.com" }, { mode: "team" }],
])("reads %j", (environment, expected) => {
  expect(readSettings(environment)).toMatchObject(expected);
});

test.each([
  [{ PORT: "http" }, 'PORT must be a whole number from 1 to 65535 (got "http").'],
  [{ PORT: "70000" }, "PORT must be a whole number from 1 to 65535"],
  [{ GRPC_PORT: "no" }, 'GRPC_PORT must be a whole number from 1 to 65535, or "off"'],
  [{ HOST: "localhost:4318" }, "HOST must be a host name or an IP address, without a port"],
  [{ RETENTION_DAYS: "30d" }, "RETENTION_DAYS must be a whole number"],
  [{ ALERT_INTERVAL_SECONDS: "0" }, "ALERT_INTERVAL_SECONDS must be a whole number from 1"],
  [{ PUBLIC_URL: "https://example.com/lastword/" }, "PUBLIC_URL must have no path"],
  [{ PUBLIC_URL: "lastword.example.com" }, "PUBLIC_URL must be an http or https URL"],
  [{ LOG_LEVEL: "loud" }, "LOG_LEVEL must be one of debug, info"],
])("refuses %j", (environment, reason) => {
  expect(() => readSettings(environment)).toThrow(reason);
});

test("never repeats a URL, which may hold a password", () => {
  const read = () =>
    readSettings({ DATABASE_URL: "mysql://me:hunter2@db/x", PUBLIC_URL: "http://me:hunter2@localhost" });
  expect(read).toThrow(/^DATABASE_URL must .* PUBLIC_URL must/);
  expect(read).not.toThrow(/hunter2/);
});
