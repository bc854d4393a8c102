models:
  - name: int_rank_ranges
    description: One row per board, time window, category and model that has a rival.
    columns:
      - {name: board, description: "The leaderboard: `council`, `rubric`, `suites` or `judge`."}
      - {name: time_window, description: "`7d`, `30d` or `90d` back from the build's `as_of`, or `all` up to it."}
      - {name: category, description: "The category, suite or skill, or `(all)`."}
      - {name: model, description: "The model, after aliases."}
      - {name: rank_best, description: One more than the rivals shown to be better.}
      - {name: rank_worst, description: One more than the rivals not shown to be worse.}
