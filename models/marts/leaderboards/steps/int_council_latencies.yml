models:
  - name: int_council_latencies
    description: One row per time window, category and model that has timed responses.
    data_tests:
      - grain: {arguments: {key: [time_window, category, model]}}
    columns:
      - {name: time_window, description: "`7d`, `30d` or `90d` back from the build's `as_of`, or `all` up to it."}
      - {name: category, description: "The category, or `(all)` for every category pooled."}
      - {name: model, description: "The model, after aliases."}
      - {name: p50_latency_ms, description: The median latency in milliseconds. Null when none was recorded.}
      - {name: p95_latency_ms, description: The 95th percentile of latency in milliseconds. Null when none was recorded.}
