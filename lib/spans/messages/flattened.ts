import { isObject, type Json } from "@/lib/base/values";
import type { Attributes } from "@/lib/otlp/types";

const MAX_DEPTH = 8;

/** Rebuilds the list that a sender flattened into keys such as `<prefix>0.message.role`. */
export function unflatten(attributes: Attributes, prefix: string): Json[] {
  const root: Json = Object.create(null);
  for (const key in attributes) {
    const value = attributes[key];
    // Flattened values are scalars. Passing over the rest means that we never write into the span's own objects.
    if (typeof value === "object" || !key.startsWith(prefix)) continue;
    const path = key.slice(prefix.length).split(".", MAX_DEPTH);
    const leaf = path.pop() ?? "";
    let node = root;
    for (const step of path) {
      if (!isObject(node[step])) node[step] = Object.create(null);
      node = node[step] as Json;
    }
    node[leaf] = value;
  }
  return itemsOf(root);
}

/** The objects in a list whose indexes became keys. Integer keys are enumerated in ascending order. */
export function itemsOf(list: unknown): Json[] {
  return typeof list === "object" && list !== null ? Object.values(list).filter(isObject) : [];
}
