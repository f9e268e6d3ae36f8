import { CAUSE_LABELS } from "@/lib/outcome/labels";
import { LIST_MODELS } from "../snippets";
import type { CauseGuide } from "../types";

export const MODEL_NOT_FOUND: CauseGuide = {
  title: CAUSE_LABELS.model_not_found,
  summary: "The provider has no model by this name that your account can use.",
  happened: [
    "The name is misspelt, the model has been retired, or it exists but not for this account, region or endpoint. Providers give much the same answer to all three.",
  ],
  signals: {
    openai: "HTTP 404 with code `model_not_found`. On Azure it is `DeploymentNotFound`.",
    anthropic: "HTTP 404 `not_found_error`, with a message that starts with `model:`.",
    gemini: "HTTP 404 `NOT_FOUND`, saying that the model is not found for this API version.",
    bedrock: "A `ValidationException` about the model identifier, or `ResourceNotFoundException`.",
  },
  confirm: [
    "Read the model on the span letter by letter. Look for a gateway's prefix such as `openai/`, a dot in place of a dash, or `undefined` from a missing setting.",
    "Filter by that model. If it worked until some moment and you released nothing, it was retired. If it never worked, it is the name or your access.",
  ],
  fixes: [
    {
      id: "use-listed-model",
      title: "List the models that these credentials can use, and pick from those",
      body: "Run this with the key and region of the failing service. Your own account may see other models.",
      notes: {
        openai:
          "On Azure, `model` is the name that you gave the deployment, not the name of the model. On Ollama, run `ollama pull` first.",
        gemini: "The Gemini API and Vertex AI have separate lists, and Vertex's differs by location.",
        bedrock:
          "Many models can be called only through an inference profile, whose id has a prefix such as `us.`, `eu.` or `global.`.",
      },
      snippet: LIST_MODELS,
    },
    {
      id: "migrate",
      title: "If it was retired, move to its successor and watch the outcomes",
      body: "A successor may reason by default, write longer answers or reject old parameters. After the switch, look at truncated calls and invalid requests for that model.",
    },
    {
      id: "check-at-start",
      title: "Keep model names in one place, and check them on release",
      body: "Include the fallback models. They are called so seldom that one can be gone for months before the outage in which you need it.",
    },
  ],
  avoid: [
    "Don't fall back silently on this error. You would run on a model that nobody chose until someone reads the bill.",
    "Don't depend on a preview model in production. They are withdrawn at short notice.",
  ],
  related: ["not_found", "auth"],
};
