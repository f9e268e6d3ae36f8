# Add to lastword.yaml: sends another back end every failed trace and a tenth of the rest. Lastword's pipeline is not sampled.
processors:
  tail_sampling/elsewhere:
    policies:
      - name: errors
        type: status_code
        status_code:
          status_codes: [ERROR]
      - name: a-tenth
        type: probabilistic
        probabilistic:
          sampling_percentage: 10

exporters:
  otlp_http/elsewhere:
    endpoint: ${env:OTHER_BACKEND_URL}
    sending_queue:
      sizer: items
      queue_size: 100000
      batch: {}

service:
  pipelines:
    traces/elsewhere:
      receivers: [otlp]
      processors: [tail_sampling/elsewhere]
      exporters: [otlp_http/elsewhere]
