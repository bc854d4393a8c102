models:
  - name: int_totals
    description: >-
      One row per board, time window, category and model, with the sums of each stratum. `(all)`
      pools a board's items in one stratum, but a mean of suites has one for each.
    data_tests:
      - grain: {arguments: {key: [board, time_window, category, model]}}
    columns:
      - {name: board, description: "The leaderboard: `council`, `rubric`, `suites`, `judge` or `metrics`."}
      - {name: time_window, description: "`7d`, `30d` or `90d` back from the build's `as_of`, or `all` up to it."}
      - {name: category, description: "The council's category, or `uncategorized`."}
      - {name: model, description: The model after aliases with any settings that set it apart.}
      - {name: item_count, description: "The number of events, cases or evaluations in the score."}
      - {name: missing_count, description: "The number of scores with no value; on the suites board, of attempts with an error."}
      - {name: first_window_no, description: The number of the shortest window in which all of these items count.}
      - {name: last_window_no, description: The number of the longest window in which all of them count.}
      - {name: strata, description: The sums of its items in each stratum.}
