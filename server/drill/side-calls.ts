import { asCount, asList, type Json } from "@/lib/base/values";

function vector(length: number): number[] {
  return Array(Math.min(length, 8192)).fill(length ** -0.5);
}

function openAiEmbeddings({ input, model, dimensions, encoding_format }: Json): object {
  const values = vector(asCount(dimensions) ?? (String(model).includes("large") ? 3072 : 1536));
  const embedding =
    encoding_format === "base64" ? Buffer.from(Float32Array.from(values).buffer).toString("base64") : values;
  const inputs = Array.isArray(input) && typeof input[0] !== "number" ? input : [input];
  const data = inputs.map((_, index) => ({ object: "embedding", index, embedding }));
  return { object: "list", model, data, usage: { prompt_tokens: 20, total_tokens: 20 } };
}

const geminiEmbedding = (request: unknown): object => ({
  values: vector(asCount((request as Json).outputDimensionality) ?? 3072),
});

/** What applications ask a provider on the way to a model call. These always go well. */
const SIDE_CALLS: [path: RegExp, reply: (body: Json) => object][] = [
  [/\/(count_tokens|input_tokens)$/, (): object => ({ input_tokens: 20 })],
  [/:countTokens$/, (): object => ({ totalTokens: 20 })],
  [/\/embeddings$/, openAiEmbeddings],
  [/:embedContent$/, (body): object => ({ embedding: geminiEmbedding(body) })],
  [/:batchEmbedContents$/, ({ requests }): object => ({ embeddings: asList(requests).map(geminiEmbedding) })],
  [/\/moderations$/, (): object => ({ results: [{ flagged: false, categories: {}, category_scores: {} }] })],
  [/\/models$/, (): object => ({ object: "list", data: [{ id: "drill", object: "model" }], models: [] })],
];

export function sideReply(pathname: string, body: Json): object | undefined {
  return SIDE_CALLS.find(([path]) => path.test(pathname))?.[1](body);
}
