models:
  - name: int_counted_items
    description: >-
      One row per board, category, model, item and range of windows in which it counts.
    columns:
      - {name: board, description: "The leaderboard: `council`, `rubric`, `suites`, `judge` or `metrics`."}
      - {name: category, description: "The council's category, or `uncategorized`."}
      - {name: model, description: The model after aliases with any settings that set it apart.}
      - {name: item_id, description: "The event, case or evaluation."}
      - {name: cluster_id, description: The cluster. Items that share one are one draw of evidence. Null for an item that is in none.}
      - {name: score, description: "The board's own figure: normalized Borda or pass rate from 0 to 1, or a mean score out of 10."}
      - {name: missing_count, description: "The number of scores with no value; on the suites board, of attempts with an error."}
      - {name: weight, description: The item's weight in the mean. It is 1 unless a tool averages a group's suites alike.}
      - {name: origin, description: What scores are measured from when they are summed.}
      - {name: unit, description: The power of two in which they are summed.}
      - {name: end_share, description: The share of the attempts that are a plain pass or fail.}
      - {name: first_window_no, description: The number of the shortest time window in which it counts. Null when there is none.}
      - {name: last_window_no, description: The number of the longest time window in which it counts.}
      - {name: task_id, description: The task that the output answers. Null when not recorded.}
      - {name: is_listed, description: Whether its category has a leaderboard of its own.}
      - {name: stratum, description: "What it counts in within `(all)`: a part of a mean of suites, or empty where items are pooled. Null when it does not count there."}
      - {name: tags, description: "Its tags, as a JSON object. Null when it has none."}
