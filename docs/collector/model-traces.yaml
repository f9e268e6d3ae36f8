# Add to lastword.yaml: sends Lastword every trace with a model call, agent or tool in it, whole, and no other.
processors:
  tail_sampling/model_traces:
    # A trace passes as soon as such a span comes.
    sampling_strategy: span-ingest
    # The others wait until newer ones push them out. A short wait would turn a trace down for good before its slow call ends.
    decision_wait: 24h
    num_traces: 50000
    decision_cache:
      sampled_cache_size: 500000
    policies:
      - name: model
        type: ottl_condition
        ottl_condition:
          error_mode: ignore
          span:
            - 'IsMatch(Concat(Keys(span.attributes), " "), "(^| )(gen_ai|llm|ai|lastword|openinference|traceloop.span|langfuse.observation|langsmith|mlflow|mastra|genkit|spring.ai)[.:]")'
            - 'IsMatch(scope.name, "^(com.anthropic|gcp.vertex.agent|logfire.(openai|anthropic)|litellm)")'

service:
  pipelines:
    traces/lastword:
      processors: [tail_sampling/model_traces]
