models:
  - name: int_ballot_block_totals
    description: >-
      One row per block of records and reviewer: each ballot beside the other reviewers' view of the
      same responses. Sums are in fixed point.
    data_tests:
      - grain: {arguments: {key: [block_no, reviewer]}}
    columns:
      - {name: block_no, description: "The block of 4,096 record numbers."}
      - {name: reviewer, description: "The reviewer, after aliases."}
      - {name: review_count, description: The number of its reviews.}
      - {name: abstention_count, description: Those with no ballot.}
      - {name: repair_count, description: Those that were repaired.}
      - {name: checked_count, description: Those that both rank and score two responses.}
      - {name: mismatch_count, description: Those whose ranking contradicts their scores.}
      - {name: self_preference_count, description: The number of gaps between its own and the others' liking for its response.}
      - {name: self_preference_total, description: Their sum.}
      - {name: self_preference_squares, description: The sum of their squares.}
      - {name: preference_tau_count, description: The number of Kendall taus between its ballot and the others'.}
      - {name: preference_tau_total, description: Their sum.}
      - {name: preference_tau_squares, description: The sum of their squares.}
      - {name: weighted_tau_count, description: The number of Kendall taus on weighted scores.}
      - {name: weighted_tau_total, description: Their sum.}
      - {name: weighted_tau_squares, description: The sum of their squares.}
      - {name: holistic_tau_count, description: The number of Kendall taus on holistic scores.}
      - {name: holistic_tau_total, description: Their sum.}
      - {name: holistic_tau_squares, description: The sum of their squares.}
      - {name: rise_count, description: The number of ballots' sums of products of log length and excess liking.}
      - {name: rise_total, description: Their sum.}
      - {name: rise_squares, description: The sum of their squares.}
      - {name: run_count, description: The number of ballots' sums of squares of log length.}
      - {name: run_total, description: Their sum.}
      - {name: run_squares, description: The sum of their squares.}
      - {name: rise_run_total, description: The sum of rise times run.}
