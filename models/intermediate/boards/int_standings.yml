models:
  - name: int_standings
    description: >-
      One row per board, time window, category and model: its score, interval and ranks.
    data_tests:
      - grain: {arguments: {key: [board, time_window, category, model]}}
    columns:
      - {name: board, description: "The leaderboard: `council`, `rubric`, `suites`, `judge` or `metrics`."}
      - {name: time_window, description: "`7d`, `30d` or `90d` back from the build's `as_of`, or `all` up to it."}
      - {name: category, description: "The category, suite or skill, or `(all)`."}
      - {name: model, description: The model after aliases with any settings that set it apart.}
      - {name: standing_no, description: "The number of this row within the build. It is the same in windows whose leaderboards rest on the same items, and follows the models' names within each."}
      - {name: score, description: "The board's own figure: normalized Borda or pass rate from 0 to 1, a mean score out of 10, or a metric's mean. Null when every value is missing."}
      - {name: std_error, description: The standard error of the score. Null when the data cannot give one.}
      - {name: ci_low, description: "The lower end of the score's 95% interval. Null when there is none; see `interval_note`."}
      - {name: ci_high, description: "The upper end of the score's 95% interval. Null when there is none; see `interval_note`."}
      - {name: interval_note, description: Why the standard error or the interval is null. Null when both are there.}
      - {name: final_rank, description: "The rank within the board, window and category, from 1. Equal scores share a rank: 1, 1, 3. Null when there is no score or no direction."}
      - {name: comparison_group, description: "The group of systems that have enough in common to be ranked together, from 1, largest first."}
      - {name: group_rank, description: "The rank within the comparison group, from 1. Null when there is no `final_rank`."}
      - {name: item_count, description: "The number of events, cases or evaluations in the score."}
      - {name: missing_count, description: "The number of scores with no value; on the suites board, of attempts with an error."}
      - {name: direction, description: "Whether `higher` or `lower` is better. With `unknown` there is no rank and no verdict."}
      - {name: is_complete, description: False when the model lacks a suite that another ran. It then ranks after those that have them all.}
      - {name: is_finished, description: "False when its tool marked the run as cancelled, failed or still going."}
      - {name: run_id, description: "The run that stands. Null on a board with no runs, and in a mean over several."}
      - {name: are_shares, description: Whether the suites' intervals and tests apply.}
      - {name: strata, description: "The sums of its items in each stratum, by name."}
