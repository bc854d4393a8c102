models:
  - name: int_judge_pair_totals
    description: One row per time window, skill and pair of models, over the tasks that they share.
    data_tests:
      - grain: {arguments: {key: [time_window, skill, model_a, model_b]}}
    columns:
      - {name: time_window, description: "`7d`, `30d` or `90d` back from the build's `as_of`, or `all` up to it."}
      - {name: skill, description: "The skill, or `(all)` for every skill pooled."}
      - {name: model_a, description: The model of the pair whose name sorts first.}
      - {name: model_b, description: The model of the pair whose name sorts last.}
      - {name: score_count, description: "The number of per-task differences in final score, a less b."}
      - {name: score_total, description: Their sum.}
      - {name: score_squares, description: The sum of their squares.}
