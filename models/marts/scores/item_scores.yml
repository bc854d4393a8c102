models:
  - name: item_scores
    description: >-
      One row per board, category, metric, model, run and item. Every leaderboard comes from it.
    data_tests:
      - grain:
          name: an_item_has_one_score_at_a_time
          arguments:
            key: [board, category, metric, model, run_id, item_id, "coalesce(cast(recorded_at as string), '')"]
    columns:
      - {name: board, description: "The leaderboard: `council`, `rubric`, `suites`, `judge` or `metrics`."}
      - {name: category, description: "The category, suite or skill."}
      - {name: metric, description: "The metric, or `(none)` on the other boards."}
      - {name: model, description: The model after aliases with any settings that set it apart.}
      - {name: run_id, description: "The run, or `(none)` on a board that has no runs."}
      - {name: item_id, description: "The event, case or evaluation."}
      - {name: recorded_at, description: "The record's time or, in a named run, the run's, in UTC. Null when there is none."}
      - {name: score, description: "The item's score on the board's scale: normalized Borda, the mean of the counted reviews, the mean of the attempts, or the judge's final score."}
      - {name: cluster_id, description: The cluster. Items that share one are one draw of evidence. Null for an item that is in none.}
      - {name: tags, description: "Its tags, as a JSON object of texts; `(mixed)` where its attempts disagree. Null when it has none."}
      - {name: task_id, description: "The task of a judge's evaluation, by which models are paired. Null elsewhere."}
      - {name: time_windows, description: "The time windows whose leaderboards count this row. Null for a record after `as_of`, and for a run that another displaces."}
      - {name: weight, description: The item's weight in the mean. It is 1 unless a tool averages a group's suites alike.}
      - {name: attempt_count, description: The number of attempts in the score.}
