import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { purposeKey, seal, unseal } from "./secrets";
import { readSettings } from "./settings";

function freshInstallation() {
  const dataDir = mkdtempSync(path.join(tmpdir(), "lastword-secret-"));
  onTestFinished(() => rmSync(dataDir, { recursive: true }));
  return { secretKey: null, dataDir };
}

test("the secret is generated once, for its owner alone, and can be moved to SECRET_KEY", () => {
  const settings = freshInstallation();
  const key = purposeKey(settings, "channels");
  const file = path.join(settings.dataDir, "secret-key");
  expect(purposeKey(settings, "channels")).toEqual(key);
  expect(readdirSync(settings.dataDir)).toEqual(["secret-key"]);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(purposeKey(readSettings({ SECRET_KEY: readFileSync(file, "utf8") }), "channels")).toEqual(key);
});

test("what is sealed opens only under the same installation and purpose", () => {
  const settings = freshInstallation();
  const sealed = seal(purposeKey(settings, "channels"), "hunter2 é");
  expect(sealed).not.toContain("hunter2");
  expect(unseal(purposeKey(settings, "channels"), sealed)).toBe("hunter2 é");
  expect(unseal(purposeKey(settings, "sessions"), sealed)).toBeNull();
  expect(unseal(purposeKey(freshInstallation(), "channels"), sealed)).toBeNull();
  expect(unseal(purposeKey(settings, "channels"), sealed.slice(0, -4))).toBeNull();
});

test("an emptied file is not taken for a secret", () => {
  const settings = freshInstallation();
  writeFileSync(path.join(settings.dataDir, "secret-key"), "");
  expect(() => purposeKey(settings, "channels")).toThrow("is damaged");
});

test("a short SECRET_KEY is refused without being repeated", () => {
  expect(() => readSettings({ SECRET_KEY: "hunter2" })).toThrow(
    /^SECRET_KEY must be at least 32 characters(?!.*hunter2)/,
  );
});
