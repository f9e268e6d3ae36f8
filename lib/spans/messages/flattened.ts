import { remembering } from "@/lib/base/remembering";
import { bareObject, isObject, type Json } from "@/lib/base/values";
import type { Attributes } from "@/lib/otlp/types";

const MAX_DEPTH = 8;

const stepsOf = remembering((key) => key.split(".", 2 * MAX_DEPTH));

/** Rebuilds the list that a sender flattened into keys such as `<prefix>0.message.role`. The prefix ends in a dot. */
export function unflatten(attributes: Attributes, prefix: string): Json[] {
  const root: Json = bareObject();
  const first = stepsOf(prefix).length - 1;
  for (const key of Object.keys(attributes)) {
    if (!key.startsWith(prefix)) continue;
    const value = attributes[key];
    // Flattened values are scalars. Passing over the rest means that we never write into the span's own objects.
    if (typeof value === "object") continue;
    const steps = stepsOf(key);
    const last = Math.min(steps.length, first + MAX_DEPTH) - 1;
    let node = root;
    for (let at = first; at < last; at++) {
      const step = steps[at] as string;
      if (!isObject(node[step])) node[step] = bareObject();
      node = node[step] as Json;
    }
    node[steps[last] as string] = value;
  }
  return itemsOf(root);
}

/** The objects in a list whose indexes became keys. Integer keys are enumerated in ascending order. */
export function itemsOf(list: unknown): Json[] {
  return typeof list === "object" && list !== null ? Object.values(list).filter(isObject) : [];
}
