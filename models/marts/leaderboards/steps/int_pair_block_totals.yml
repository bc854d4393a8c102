models:
  - name: int_pair_block_totals
    description: >-
      One row per block of records, band, category and pair of models. Sums are in fixed point.
    data_tests:
      - grain: {arguments: {key: [block_no, band, category, model_a, model_b]}}
    columns:
      - {name: block_no, description: "The block of 4,096 record numbers."}
      - {name: band, description: The number of the shortest time window that holds the records.}
      - {name: category, description: "The council's category, or `uncategorized`."}
      - {name: model_a, description: The model of the pair whose name sorts first.}
      - {name: model_b, description: The model of the pair whose name sorts last.}
      - {name: borda_count, description: "The number of per-event differences in normalized Borda, a less b."}
      - {name: borda_total, description: Their sum.}
      - {name: borda_squares, description: The sum of their squares.}
      - {name: score_count, description: "The number of per-event differences in mean score, a less b."}
      - {name: score_total, description: Their sum.}
      - {name: score_squares, description: The sum of their squares.}
      - {name: games, description: The number of ballots with counted votes for both.}
      - {name: wins, description: "The games that `model_a` won, with a tie as half."}
