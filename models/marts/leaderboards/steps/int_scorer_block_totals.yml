models:
  - name: int_scorer_block_totals
    description: >-
      One row per block of records, band, category, model and reviewer. Sums are in fixed point.
    data_tests:
      - grain: {arguments: {key: [block_no, band, category, model, reviewer]}}
    columns:
      - {name: block_no, description: "The block of 4,096 record numbers."}
      - {name: band, description: The number of the shortest time window that holds the records.}
      - {name: category, description: "The council's category, or `uncategorized`."}
      - {name: model, description: "The model, after aliases."}
      - {name: reviewer, description: "The reviewer, after aliases."}
      - {name: score_count, description: The number of counted scores.}
      - {name: score_total, description: Their sum.}
      - {name: score_squares, description: The sum of their squares.}
      - {name: weight, description: "The sum of their weights: one over each response's number of scores."}
      - {name: weighted_total, description: Their weighted sum.}
      - {name: residual_total, description: The sum of each score less its response's mean.}
