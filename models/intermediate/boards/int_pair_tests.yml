models:
  - name: int_pair_tests
    description: >-
      One row per pair of standings on one leaderboard; windows that hold the same items share
      their rows. The pairs of one comparison group are one family of tests.
    columns:
      - {name: standing_a, description: The `standing_no` of the model whose name sorts first.}
      - {name: standing_b, description: The `standing_no` of the model whose name sorts last.}
      - {name: shared_count, description: "The number of events, cases or tasks that both models have."}
      - {name: difference, description: "The first model less the second on the board's scale; when paired, over the shared items only. Null when they cannot be compared."}
      - {name: std_error, description: The standard error of the difference. Null when the data cannot give one.}
      - {name: ci_low, description: "The lower end of the difference's 95% interval, not adjusted for other pairs. Null when there is none; see `note`."}
      - {name: ci_high, description: The upper end of that interval. Null when there is none.}
      - {name: p_value, description: The two-sided p-value of this pair alone. Null when no test can be made.}
      - {name: p_adjusted, description: The p-value after Holm's correction for every pair in its comparison group. Null when no test can be made.}
      - {name: winner, description: "1 where the first model is shown to be better, -1 where the second is, and otherwise 0."}
      - {name: is_paired, description: Whether they share two items or more.}
      - {name: note, description: Why a figure is null. Null when all are there.}
      - {name: comparison_group, description: The comparison group of both models. Null when they are in different ones.}
