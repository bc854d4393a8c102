models:
  - name: leaderboard_history
    description: >-
      One row per build, board, time window, category and model, as that build published it. Kept
      for the last `history_recent_builds` builds, and for each day's last build for
      `history_daily_days`.
    data_tests:
      - grain: {arguments: {key: [build_id, board, time_window, category, model]}}
    columns:
      - {name: build_id, description: "The build, as in `audit.builds`."}
      - {name: board, description: "The leaderboard: `council`, `rubric`, `suites`, `judge` or `metrics`."}
      - {name: time_window, description: "`7d`, `30d` or `90d` back from the build's `as_of`, or `all` up to it."}
      - {name: category, description: "The category, suite or skill, or `(all)`."}
      - {name: model, description: "The model after aliases with any settings that set it apart."}
      - {name: score, description: "The board's own figure: normalized Borda or pass rate from 0 to 1, or a mean score out of 10."}
      - {name: final_rank, description: "The rank within the board, window and category, from 1. Equal scores share a rank: 1, 1, 3."}
      - {name: comparison_group, description: "The group that it was ranked in. Null for a build of release 0.1."}
      - {name: rank_worst, description: "The worst rank in its group that the data allows; 1 for an established leader. Null for a build of release 0.1."}
