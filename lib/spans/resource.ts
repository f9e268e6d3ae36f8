import type { Attributes } from "@/lib/otlp/types";
import { keptAttributes } from "./allowlist";
import { readDimensions } from "./dimensions";
import type { ContentPolicy, SpanDimensions, StoredAttributes } from "./types";

/** A resource's attributes are never a conversation, and may hold a command line: capture does not widen the list. */
export function keptResourceAttributes(resource: Attributes, policy: ContentPolicy): StoredAttributes {
  return keptAttributes(resource, { ...policy, captureContent: false });
}

const known = new WeakMap<Attributes, { policy: ContentPolicy; dimensions: SpanDimensions | undefined }>();

/** Read once for all the spans that share the resource. */
export function resourceDimensions(resource: Attributes, policy: ContentPolicy): SpanDimensions | undefined {
  let entry = known.get(resource);
  if (entry?.policy !== policy) {
    entry = { policy, dimensions: readDimensions(resource, policy) };
    known.set(resource, entry);
  }
  return entry.dimensions;
}
