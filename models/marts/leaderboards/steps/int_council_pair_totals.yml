models:
  - name: int_council_pair_totals
    description: One row per time window, category and pair of models that share an event.
    data_tests:
      - grain: {arguments: {key: [time_window, category, model_a, model_b]}}
    columns:
      - {name: time_window, description: "`7d`, `30d` or `90d` back from the build's `as_of`, or `all` up to it."}
      - {name: category, description: "The category, or `(all)` for every category pooled."}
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
