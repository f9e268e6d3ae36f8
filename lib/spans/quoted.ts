import { asObject } from "@/lib/base/values";
import type { Attributes, AttributeValue } from "@/lib/otlp/types";

const LANGFUSE_METADATA = /^langfuse\.(?:observation|trace)\.metadata\./;

/** An attribute as the application gave it. MLflow writes every value as JSON, as Langfuse 5 does its metadata. */
export function unquoted(attributes: Attributes, key: string): AttributeValue | undefined {
  const value = attributes[key];
  if (typeof value !== "string" || !value.startsWith('"')) return value;
  if (attributes["mlflow.spanType"] === undefined && !LANGFUSE_METADATA.test(key)) return value;
  const text = asObject(`{"value":${value}}`).value;
  return typeof text === "string" ? text : value;
}
