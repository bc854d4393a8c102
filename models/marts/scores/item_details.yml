models:
  - name: item_details
    description: >-
      One row per board, category, model, run, item and attempt, with its text, tags and cost.
      It joins to `item_scores`, and also has the attempts that could not be scored.
    data_tests:
      - grain:
          name: an_attempt_has_one_row_of_details
          arguments:
            key: [board, category, model, run_id, item_id, attempt, "coalesce(cast(recorded_at as string), '')"]
    columns:
      - {name: board, description: "The leaderboard: `council`, `rubric`, `suites`, `judge` or `metrics`."}
      - {name: category, description: "The category, suite or skill."}
      - {name: model, description: The model after aliases with any settings that set it apart.}
      - {name: run_id, description: "The run, or `(none)` where there is none."}
      - {name: item_id, description: "The event, case or evaluation."}
      - {name: attempt, description: The number of the attempt at the item. It is 1 for an event or an evaluation.}
      - {name: recorded_at, description: "The record's time or, in a named run, the run's, in UTC, as in `item_scores`. Null when there is none."}
      - {name: description, description: "What the tool or record calls the case. At most 4,000 characters. Null when not recorded, or unless `publish_text`."}
      - {name: input, description: "What the system was asked, or a council's query. At most 4,000 characters. Null when not recorded, or unless `publish_text`."}
      - {name: output, description: "What it answered. At most 4,000 characters. Null when not recorded, or unless `publish_text`."}
      - {name: expected, description: "The answer that was wanted. At most 4,000 characters. Null when not recorded, or unless `publish_text`."}
      - {name: reason, description: "Why it was graded so: the reason or error of the case and of each metric, the reviewers' notes or else their reviews, or the judge's reason or else its red flags. At most 4,000 characters. Null when not recorded, or unless `publish_text`."}
      - {name: tags, description: "The item's tags, as a JSON object, as in `item_scores`. Null when it has none."}
      - {name: cost_usd, description: "The cost in US dollars. Null when not recorded. It stands in only one of the attempt's categories, so a sum over one board counts it once."}
      - {name: latency_ms, description: "The time taken, in milliseconds. Null when not recorded."}
      - {name: input_tokens, description: "The tokens sent. Null when not recorded. Like the cost, it stands in one category of a board."}
      - {name: output_tokens, description: "The tokens received. Null when not recorded. Like the cost, it stands in one category of a board."}
      - {name: tokens, description: "The sum of those of `input_tokens` and `output_tokens` that are known."}
