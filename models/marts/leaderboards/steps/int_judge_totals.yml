models:
  - name: int_judge_totals
    description: One row per time window, skill and model.
    data_tests:
      - grain: {arguments: {key: [time_window, skill, model]}}
    columns:
      - {name: time_window, description: "`7d`, `30d` or `90d` back from the build's `as_of`, or `all` up to it."}
      - {name: skill, description: "The skill, or `(all)` for every skill pooled."}
      - {name: model, description: "The model, after aliases."}
      - {name: score_count, description: The number of final scores.}
      - {name: score_total, description: Their sum.}
      - {name: score_squares, description: The sum of their squares.}
      - {name: hundredths, description: "Their exact sum, in hundredths."}
      - {name: mean_cost_usd, description: The mean cost of a response in US dollars. Null when none was recorded.}
