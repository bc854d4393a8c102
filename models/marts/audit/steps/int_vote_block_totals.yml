models:
  - name: int_vote_block_totals
    description: >-
      One row per block of records, reviewer, model, and whether it was shown first. Sums are in
      fixed point.
    columns:
      - {name: block_no, description: "The block of 4,096 record numbers."}
      - {name: reviewer, description: "The reviewer, after aliases."}
      - {name: model, description: "The model, after aliases."}
      - {name: is_first, description: Whether it was shown first. Null when the order is unknown.}
      - {name: preference_count, description: The number of its preferences for the model.}
      - {name: preference_total, description: Their sum.}
      - {name: weight, description: "The sum of their weights, which allow for a ballot's fixed total."}
      - {name: weighted_total, description: Their weighted sum.}
      - {name: weighted_squares, description: The weighted sum of their squares.}
      - {name: lost_events, description: The events in which this was the model's only vote.}
      - {name: borda_change, description: The change in the model's summed Borda scores without these votes.}
      - {name: normalized_change, description: The same for normalized Borda.}
