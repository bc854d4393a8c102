models:
  - name: int_suite_spending
    description: >-
      One row per time window, suite (or all suites) and model, over the standing runs' attempts.
    data_tests:
      - grain: {arguments: {key: [time_window, suite_id, model]}}
    columns:
      - {name: time_window, description: "`7d`, `30d` or `90d` back from the build's `as_of`, or `all` up to it."}
      - {name: suite_id, description: "The suite, or `(all)` for the mean over suites."}
      - {name: model, description: "The model, after aliases."}
      - {name: mean_cost_usd, description: The mean cost of an attempt in US dollars. Null when none was recorded.}
      - {name: p50_latency_ms, description: The median latency in milliseconds. Null when none was recorded.}
      - {name: p95_latency_ms, description: The 95th percentile of latency in milliseconds. Null when none was recorded.}
