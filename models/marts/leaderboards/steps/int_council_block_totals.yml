models:
  - name: int_council_block_totals
    description: >-
      One row per block of records, band, category and model. A contested event has a rival and a
      vote. Sums are in fixed point.
    data_tests:
      - grain: {arguments: {key: [block_no, band, category, model]}}
    columns:
      - {name: block_no, description: "The block of 4,096 record numbers."}
      - {name: band, description: The number of the shortest time window that holds the records.}
      - {name: category, description: "The council's category, or `uncategorized`."}
      - {name: model, description: "The model, after aliases."}
      - {name: normalized_count, description: The number of per-event normalized Borda scores.}
      - {name: normalized_total, description: Their sum.}
      - {name: normalized_squares, description: The sum of their squares.}
      - {name: score_count, description: The number of per-event mean scores.}
      - {name: score_total, description: Their sum.}
      - {name: score_squares, description: The sum of their squares.}
      - {name: borda_total, description: The sum of per-event Borda scores.}
      - {name: vote_count, description: The counted votes in contested events.}
      - {name: possible_votes, description: The possible votes there.}
      - {name: win_count, description: The wins there.}
      - {name: position_total, description: The sum of per-event mean positions.}
      - {name: contested_score_count, description: The number of mean scores in contested events.}
      - {name: contested_score_total, description: Their sum.}
      - {name: cost_count, description: The number of recorded costs.}
      - {name: cost_total, description: "Their sum, in US dollars."}
