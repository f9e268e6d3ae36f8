import { asObject, asText } from "@/lib/base/values";
import type { OtlpSpan } from "@/lib/otlp/types";
import { readPythonLiteral } from "./messages/python-literal";

/** The Agents SDK gives an error as a label, with the exception's own message as its detail. */
export interface LabelledError {
  label?: string;
  detail?: string;
}

/** Logfire keeps it as JSON, and other instrumentations print it as the span's status. */
export function agentsSdkError({ attributes, scope, statusMessage }: OtlpSpan): LabelledError | undefined {
  const isPrinted = statusMessage.startsWith("{'message': ") && scope.name.endsWith("openai_agents");
  const sent = isPrinted ? readPythonLiteral(statusMessage) : scope.name.startsWith("logfire") && attributes.error;
  if (!sent) return undefined;
  const { message, data } = asObject(sent);
  const [label, detail] = [asText(message), asText(asObject(data).error)];
  return (label ?? detail) === undefined ? undefined : { label, detail };
}
