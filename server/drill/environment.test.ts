import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, test } from "vitest";
import { DUMMY_KEY, dotEnvSettings, drillEnvironment } from "./environment";

const URL = "http://127.0.0.1:1";

test("no provider's key or address survives, and other settings do", () => {
  const real = [
    ...["OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "MY_OPENAI_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"],
    ...["GOOGLE_API_KEY", "AZURE_OPENAI_AD_TOKEN", "AWS_BEARER_TOKEN_BEDROCK", "GROQ_API_KEY", "openai_api_key"],
    ...["AZURE_OPENAI_ENDPOINT", "LITELLM_PROXY_API_BASE", "OPENROUTER_BASE_URL", "ANTHROPIC_CUSTOM_HEADERS"],
    ...["OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "OTEL_EXPORTER_OTLP_PROTOCOL", "OTEL_TRACES_SAMPLER"],
  ];
  const others = {
    LITELLM_DATABASE_URL: "db",
    AZURE_AI_SEARCH_KEY: "k",
    GITHUB_TOKEN: "t",
    OPENAI_MODEL: "m",
    OPENAI_MAX_TOKENS: "9",
    AWS_SECRET_ACCESS_KEY: "s",
  };
  const inherited = {
    ...Object.fromEntries(real.map((name) => [name, "real"])),
    UPSTREAM: "https://api.openai.com/real",
    SECRET: `sk-proj-real${"x".repeat(30)}`,
  };
  const env = drillEnvironment(URL, { ...inherited, ...others }, {});
  expect(Object.entries(env).filter(([, value]) => value?.includes("real"))).toEqual([]);
  expect(env).toMatchObject({
    ...others,
    OPENAI_BASE_URL: `${URL}/v1`,
    ANTHROPIC_BASE_URL: URL,
    AZURE_OPENAI_API_KEY: DUMMY_KEY,
  });
});

test("a command with no settings gets keys, and is not sent to Azure", () => {
  const env = drillEnvironment(URL, {}, {});
  expect(env).toMatchObject({ OPENAI_API_KEY: DUMMY_KEY, ANTHROPIC_API_KEY: DUMMY_KEY, GEMINI_API_KEY: DUMMY_KEY });
  expect(Object.keys(env).filter((name) => name.startsWith("AZURE"))).toEqual([]);
});

test("the names in .env files are taken before a loader can fill them", () => {
  const folder = mkdtempSync(path.join(tmpdir(), "lastword-env-"));
  mkdirSync(path.join(folder, ".env"));
  writeFileSync(path.join(folder, ".env.local"), 'export MISTRAL_API_KEY="real"\nLLM_BASE_URL=real\nSHOP=north\n');
  const env = drillEnvironment(URL, {}, dotEnvSettings(folder));
  rmSync(folder, { recursive: true });
  expect(env).toMatchObject({ MISTRAL_API_KEY: DUMMY_KEY, LLM_BASE_URL: URL });
  expect(env).not.toHaveProperty("SHOP");
});

test("the stand-in is reached past a proxy", () => {
  expect(drillEnvironment(URL, { NO_PROXY: "intranet" }, {})).toMatchObject({ no_proxy: "intranet,127.0.0.1" });
  expect(drillEnvironment(URL, { no_proxy: "*" }, {})).toMatchObject({ NO_PROXY: "*" });
});
