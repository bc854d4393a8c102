models:
  - name: metric_leaderboard
    description: >-
      One row per time window, suite, metric and model.
    data_tests:
      - grain: {arguments: {key: [time_window, suite_id, metric, model]}}
    columns:
      - {name: time_window, description: "`7d`, `30d` or `90d` back from the build's `as_of`, or `all` up to it."}
      - {name: suite_id, description: The test suite.}
      - {name: metric, description: The metric's name.}
      - {name: model, description: The model after aliases with any settings that set it apart.}
      - {name: score, description: "The mean over items of the mean over attempts, in the metric's own units. Null when every value is missing."}
      - {name: direction, description: "Whether `higher` or `lower` is better. With `unknown` there is no rank and no verdict."}
      - {name: final_rank, description: "The rank within the board, window and category, from 1. Equal scores share a rank: 1, 1, 3. Null when there is no score or no direction."}
      - {name: std_error, description: The standard error of the score. Null when the data cannot give one.}
      - {name: ci_low, description: "The lower end of the score's 95% interval. Null when there is none; see `interval_note`."}
      - {name: ci_high, description: "The upper end of the score's 95% interval. Null when there is none; see `interval_note`."}
      - {name: interval_note, description: Why the standard error or the interval is null. Null when both are there.}
      - {name: rank_best, description: "The best rank in its comparison group that the data cannot rule out, by Holm-corrected pairwise tests at 95%."}
      - {name: rank_worst, description: "The worst rank that the data cannot rule out, by the same tests."}
      - {name: item_count, description: The number of items that have a value.}
      - {name: missing_count, description: "The number of scores with no value; on the suites board, of attempts with an error."}
      - {name: run_id, description: "The run that stands. Null on a board with no runs, and in a mean over several."}
      - {name: is_finished, description: "False when its tool marked the run as cancelled, failed or still going."}
      - {name: mean_cost_usd, description: "The mean cost of an attempt, in US dollars. Null when none is known."}
      - {name: p50_latency_ms, description: "The median latency of an attempt, in milliseconds. Null when none is known."}
      - {name: p95_latency_ms, description: "The 95th percentile of latency, in milliseconds. Null when none is known."}
      - {name: comparison_group, description: "The group of systems that have enough in common to be ranked together, from 1, largest first."}
      - {name: group_rank, description: "The rank within the comparison group, from 1. Null when there is no `final_rank`."}
      - {name: labelled_count, description: "The number of its items that have a person's label, on an attempt that has a value."}
      - {name: corrected_score, description: "What people would have scored, estimated from the grader's scores and their labels by PPI++, and held to the metric's scale. Null when there is none; see `corrected_note`."}
      - {name: corrected_ci_low, description: "The lower end of the corrected score's 95% interval. Null when there is none; see `corrected_note`."}
      - {name: corrected_ci_high, description: "The upper end of the corrected score's 95% interval. Null when there is none; see `corrected_note`."}
      - {name: corrected_note, description: Why the corrected score or its interval is null. Null when both are there.}
