models:
  - name: tag_scores
    description: >-
      One row per board, time window, category, metric, tag, value of it and model: the board's
      score over the items with that value. A tag is left out of a board on which it has more
      values than the parameter `max_tag_values`. Items that lack a tag are in none of its rows.
    data_tests:
      - grain: {arguments: {key: [board, time_window, category, metric, tag, tag_value, model]}}
    columns:
      - {name: board, description: "The leaderboard: `council`, `rubric`, `suites`, `judge` or `metrics`."}
      - {name: time_window, description: "`7d`, `30d` or `90d` back from the build's `as_of`, or `all` up to it."}
      - {name: category, description: "The category, suite or skill. `(all)` pools them; on `suites` it is the mean over the suites that have this value, and `metrics` has none."}
      - {name: metric, description: "The metric, or `(none)` on the other boards."}
      - {name: tag, description: The tag's name.}
      - {name: tag_value, description: "Its value, as text. `(mixed)` for the items whose attempts give it different values."}
      - {name: model, description: The model after aliases with any settings that set it apart.}
      - {name: score, description: "The board's own figure, over these items. Null when every value is missing."}
      - {name: std_error, description: "The standard error of the score, with each cluster as one draw. Null with fewer than two."}
      - {name: ci_low, description: "The low end of the score's 95% interval, uncorrected for the number of slices. Null where `interval_note` says why."}
      - {name: ci_high, description: The high end of that interval.}
      - {name: interval_note, description: Why there is no interval or standard error. Null when there are both.}
      - {name: item_count, description: "The number of events, cases or evaluations in the score."}
      - {name: missing_count, description: "The number of scores with no value; on the suites board, of attempts with an error."}
