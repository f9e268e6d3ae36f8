/** One filter, as each can be given it. */
export interface Question {
  kind: string;
  lastword: string;
  /** For Phoenix's list of spans in GraphQL, which its pages use. */
  spanCondition: string;
  /** For its list of spans in the REST API. */
  spanParameters: string;
  /** For its list of traces in the REST API, which cannot filter on a child span's attributes. */
  traceCondition?: string;
}

function byCall(kind: string, lastword: string, attributes: Record<string, string>): Question {
  const pairs = Object.entries(attributes);
  return {
    kind,
    lastword,
    spanCondition: pairs.map(([key, value]) => `${key} == '${value}'`).join(" and "),
    spanParameters: pairs.map(([key, value]) => `attribute=${key}:${value}`).join("&"),
  };
}

function byUser(kind: string, user: string): Question {
  return { ...byCall(kind, `user=${user}`, { "user.id": user }), traceCondition: `user.id == '${user}'` };
}

/** Phoenix keeps no resource attributes, so it cannot be asked for a service, a release or an environment. */
export function questionsAbout(user: string): Question[] {
  const cutOff = { "llm.finish_reason": "length" };
  return [
    {
      kind: "No filter",
      lastword: "",
      spanCondition: "parent_id is None",
      spanParameters: "parent_id=null",
      traceCondition: "",
    },
    byCall("Cut off", "outcome=truncated", cutOff),
    {
      kind: "Failed",
      lastword: "outcome=failed",
      spanCondition: "status_code == 'ERROR'",
      spanParameters: "status_code=ERROR",
      traceCondition: "error_count > 0",
    },
    byCall("A provider", "provider=anthropic", { "llm.provider": "anthropic" }),
    byCall("A model", "model=model-4", { "llm.model_name": "model-4" }),
    byCall("An absent model", "model=absent", { "llm.model_name": "absent" }),
    byCall("Cut off, for a model", "outcome=truncated&model=model-4", { ...cutOff, "llm.model_name": "model-4" }),
    {
      kind: "An operation",
      lastword: "operation=POST /api/operation-42",
      spanCondition: "name == 'POST /api/operation-42'",
      spanParameters: "name=POST /api/operation-42",
    },
    byUser("A user", user),
  ];
}
