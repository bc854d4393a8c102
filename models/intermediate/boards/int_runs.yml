models:
  - name: int_runs
    description: >-
      One row per board, category, model and run, with the windows in which that run stands.
    data_tests:
      - grain: {arguments: {key: [board, category, model, run_id]}}
    columns:
      - {name: board, description: "The leaderboard: `council`, `rubric`, `suites`, `judge` or `metrics`."}
      - {name: category, description: "The council's category, or `uncategorized`."}
      - {name: model, description: The model after aliases with any settings that set it apart.}
      - {name: run_id, description: The run of one or more suites.}
      - {name: run_at, description: "The time of the run: that of the system's latest record in it. Null when none has a time."}
      - {name: is_rolling, description: Whether it is of the scores that name no run.}
      - {name: is_finished, description: "False when its tool marked the run as cancelled, failed or still going."}
      - {name: is_listed, description: Whether its category has a leaderboard of its own.}
      - {name: stratum, description: "What it counts in within `(all)`: a part of a mean of suites, or empty where items are pooled. Null when it does not count there."}
      - {name: missing_count, description: "The number of scores with no value; on the suites board, of attempts with an error."}
      - {name: origin, description: What scores are measured from when they are summed.}
      - {name: unit, description: The power of two in which they are summed.}
      - {name: end_share, description: The share of the attempts that are a plain pass or fail.}
      - {name: first_window_no, description: The number of the shortest time window in which it counts. Null when there is none.}
      - {name: last_window_no, description: The number of the longest time window in which it counts.}
      - {name: has_unfinished_successor, description: "Whether it is finished and stands, while a later run is unfinished."}
