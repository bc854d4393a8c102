models:
  - name: int_suite_pair_totals
    description: One row per time window, suite and pair of models, over the cases that they share.
    data_tests:
      - grain: {arguments: {key: [time_window, suite_id, model_a, model_b]}}
    columns:
      - {name: time_window, description: "`7d`, `30d` or `90d` back from the build's `as_of`, or `all` up to it."}
      - {name: suite_id, description: The test suite.}
      - {name: model_a, description: The model of the pair whose name sorts first.}
      - {name: model_b, description: The model of the pair whose name sorts last.}
      - {name: score_count, description: "The number of per-case differences in score, a less b."}
      - {name: score_total, description: Their sum.}
      - {name: score_squares, description: The sum of their squares.}
