import type { Attributes } from "@/lib/otlp/types";
import type { ContentPolicy, Dimensions } from "./types";
import { asLabel } from "./values";

type Dimension = Exclude<keyof Dimensions, "kept">;

/** The standard keys first, then each sender's own. */
export const DIMENSION_KEYS: Record<Dimension, readonly string[]> = {
  service: ["service.name"],
  environment: ["deployment.environment.name", "deployment.environment", "langfuse.environment"],
  release: ["service.version", "langfuse.release"],
  operation: ["gen_ai.agent.name", "agent.name", "agent_name", "ai.telemetry.functionId"],
  promptVersion: [
    "lastword.prompt_version",
    "llm.prompt_template.version",
    "gen_ai.prompt.version",
    "langfuse.observation.prompt.version",
    "traceloop.prompt.version",
  ],
  session: [
    "gen_ai.conversation.id",
    "session.id",
    "langfuse.session.id",
    "gcp.vertex.agent.session_id",
    "spring.ai.chat.client.conversation.id",
    "traceloop.association.properties.session_id",
    "ai.telemetry.metadata.sessionId",
    "ai.settings.context.sessionId",
  ],
  user: [
    "user.id",
    "enduser.id",
    "langfuse.user.id",
    "traceloop.association.properties.user_id",
    "ai.telemetry.metadata.userId",
    "ai.settings.context.userId",
    "gen_ai.request.user",
    "llm.user",
    "metadata.user_api_key_end_user_id",
    "metadata.user_api_key_user_id",
  ],
};

const KEYS = Object.entries(DIMENSION_KEYS).flatMap(([name, keys]) =>
  keys.map((key) => ({ name: name as Dimension, key })),
);

/** The values that these attributes give for each filter, or undefined if they give none. */
export function readDimensions(attributes: Attributes, policy: ContentPolicy): Dimensions | undefined {
  let found: Dimensions | undefined;
  for (const { name, key } of KEYS) {
    const sent = attributes[key];
    const value = sent === undefined ? undefined : asLabel(sent);
    // OpenLIT writes this on every span when nothing was set, which would hide the resource's value.
    if (value === undefined || (value === "default" && attributes["gen_ai.sdk.version"] !== undefined)) continue;
    found ??= {};
    found[name] ??= value;
  }
  for (const key of policy.keptAttributes) {
    const value = asLabel(attributes[key]);
    if (value !== undefined) found = { ...found, kept: { ...found?.kept, [key]: value } };
  }
  return found;
}

/** `near` wins over `far`. Gives one of them unchanged where it can, so that a trace's spans share objects. */
export function overlayDimensions(far: Dimensions | undefined, near: Dimensions | undefined): Dimensions | undefined {
  if (!far || !near) return near ?? far;
  const merged = { ...far, ...near };
  if (far.kept && near.kept) merged.kept = { ...far.kept, ...near.kept };
  return merged;
}
