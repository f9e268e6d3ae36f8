import { type Attributes, type Context, context, createContextKey, ROOT_CONTEXT } from "@opentelemetry/api";
import { shared } from "./shared";

/** What the calls made inside belong to. Each is a filter in Lastword. Use ids, not names or addresses. */
export interface CallContext {
  session?: string;
  user?: string;
  promptVersion?: string;
}

const LABELS = createContextKey("lastword.labels");

export function activeContext(): Context {
  const active = context.active();
  return active === ROOT_CONTEXT ? (shared.contexts.getStore() ?? active) : active;
}

/** The preload registers no context manager, since the application may want its own. Until then the SDK carries it. */
export function runIn<Result>(inner: Context, work: () => Result): Result {
  return context.with(inner, () => (context.active() === inner ? work() : shared.contexts.run(inner, work)));
}

export function labelsOf(parent: Context): Attributes | undefined {
  return parent.getValue(LABELS) as Attributes | undefined;
}

export function labelled(parent: Context, { session, user, promptVersion }: CallContext, more?: Attributes): Context {
  const labels: Attributes = { ...labelsOf(parent), ...more };
  if (session !== undefined) labels["gen_ai.conversation.id"] = session;
  if (user !== undefined) labels["user.id"] = user;
  if (promptVersion !== undefined) labels["lastword.prompt_version"] = promptVersion;
  return parent.setValue(LABELS, labels);
}

/** Runs `work`, and puts the session, user and prompt version on every span that this SDK starts inside it. */
export function withContext<Result>(values: CallContext, work: () => Result): Result {
  return runIn(labelled(activeContext(), values), work);
}
