# Forwards traces and logs to Lastword, through a queue on disk.
receivers:
  otlp:
    # The usual ports, 4317 and 4318, are also Lastword's.
    protocols:
      grpc:
        endpoint: localhost:14317
      http:
        endpoint: localhost:14318

extensions:
  file_storage:
    directory: ./collector-queue
    create_directory: true

exporters:
  otlp_http/lastword:
    endpoint: http://localhost:4318
    # In team mode:
    # headers:
    #   Authorization: Bearer ${env:LASTWORD_INGEST_KEY}
    sending_queue:
      storage: file_storage
      # In spans. The default is 1,000 requests, however small.
      sizer: items
      queue_size: 1000000
      batch:
        min_size: 512
        max_size: 512
        flush_timeout: 1s
    retry_on_failure:
      # The default drops a batch after five minutes.
      max_elapsed_time: 0

service:
  extensions: [file_storage]
  pipelines:
    traces/lastword:
      receivers: [otlp]
      exporters: [otlp_http/lastword]
    # Some libraries report a call's ending only in a log record.
    logs/lastword:
      receivers: [otlp]
      exporters: [otlp_http/lastword]
