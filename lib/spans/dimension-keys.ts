/** The attributes that give each value: the standard keys first, then each sender's own. Spans store these names. */
const KEYS = {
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
    "langsmith.metadata.session_id",
    "langsmith.metadata.thread_id",
    "langsmith.metadata.conversation_id",
  ],
  user: [
    "user.id",
    "enduser.id",
    "langfuse.user.id",
    "traceloop.association.properties.user_id",
    "ai.telemetry.metadata.userId",
    "ai.settings.context.userId",
    "langsmith.metadata.user_id",
    "gen_ai.request.user",
    "llm.user",
    "metadata.user_api_key_end_user_id",
    "metadata.user_api_key_user_id",
  ],
};

export type SpanDimension = keyof typeof KEYS;
export const DIMENSION_KEYS: Record<SpanDimension, readonly string[]> = KEYS;
