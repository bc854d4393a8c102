models:
  - name: int_standing_runs
    description: >-
      One row per time window, suite and model: its latest run there, passing over one much smaller
      than its largest.
    data_tests:
      - grain: {arguments: {key: [time_window, suite_id, model]}}
    columns:
      - {name: time_window, description: "`7d`, `30d` or `90d` back from the build's `as_of`, or `all` up to it."}
      - {name: suite_id, description: The test suite.}
      - {name: model, description: "The model, after aliases."}
      - {name: run_id, description: The run of one or more suites.}
      - {name: recorded_at, description: "The time of the model's latest case in the run, if any."}
      - {name: case_count, description: The number of distinct cases.}
      - {name: error_count, description: "The number of attempts classified `error`. They count as failures."}
      - {name: suite_score, description: "The mean over cases of the share of attempts that passed, from 0 to 1."}
      - {name: graded_score, description: "Like the score, but over `credit`, so that a partial success counts; from 0 to 1."}
      - {name: score_total, description: "The sum of the cases' scores, for pooling standard errors."}
      - {name: score_squares, description: The sum of the squares of the cases' scores.}
