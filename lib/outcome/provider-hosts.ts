/** Services that speak another's API, under the names of the GenAI conventions or else of the price list. */
export const PROVIDER_BY_HOST: [RegExp, string][] = [
  [/\.(?:openai|cognitiveservices|services\.ai)\.azure\.com$/, "azure.ai.openai"],
  [/^bedrock[\w-]*\.[\w-]+\.(?:amazonaws\.com|api\.aws)$/, "aws.bedrock"],
  [/aiplatform\.(?:mtls\.|\w+\.rep\.)?googleapis\.com$/, "gcp.vertex_ai"],
  [/^generativelanguage\.googleapis\.com$/, "gcp.gemini"],
  [/^api\.anthropic\.com$/, "anthropic"],
  [/^api\.cerebras\.ai$/, "cerebras"],
  [/^api\.cohere\.(?:ai|com)$/, "cohere"],
  [/^dashscope[\w-]*\.aliyuncs\.com$/, "dashscope"],
  [/^api\.deepseek\.com$/, "deepseek"],
  [/^api\.fireworks\.ai$/, "fireworks"],
  [/^api\.groq\.com$/, "groq"],
  [/^router\.huggingface\.co$/, "huggingface"],
  [/^api\.minimaxi?\.(?:com|io)$/, "minimax"],
  [/^(?:api|codestral)\.mistral\.ai$/, "mistral_ai"],
  [/^api\.moonshot\.(?:ai|cn)$/, "moonshotai"],
  [/^ollama(?:\.|$)/, "ollama"],
  [/^(?:\w+\.)?openrouter\.ai$/, "openrouter"],
  [/^api\.perplexity\.ai$/, "perplexity"],
  [/^api\.together\.(?:ai|xyz)$/, "together"],
  [/^api\.x\.ai$/, "x_ai"],
  [/^api\.z\.ai$/, "zai"],
  [/^open\.bigmodel\.cn$/, "zhipuai"],
];

export const OLLAMA_PORT = 11434;
