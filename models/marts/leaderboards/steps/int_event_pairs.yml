models:
  - name: int_event_pairs
    description: >-
      One row per event and pair of its models. Each pair of counted votes on a ballot is a game.
    data_tests:
      - grain: {arguments: {key: [record_no, model_a, model_b]}}
    columns:
      - {name: record_no, description: The warehouse's number for this version of the record. A correction gets a new one.}
      - {name: model_a, description: The model of the pair whose name sorts first.}
      - {name: model_b, description: The model of the pair whose name sorts last.}
      - {name: borda_difference, description: "Normalized Borda, a less b."}
      - {name: score_difference, description: "Mean score, a less b."}
      - {name: games, description: The number of ballots with counted votes for both.}
      - {name: wins, description: "The games that `model_a` won, with a tie as half."}
