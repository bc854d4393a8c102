models:
  - name: int_harshness_block_totals
    description: One row per block of records and reviewer. Sums are in fixed point.
    data_tests:
      - grain: {arguments: {key: [block_no, reviewer]}}
    columns:
      - {name: block_no, description: "The block of 4,096 record numbers."}
      - {name: reviewer, description: "The reviewer, after aliases."}
      - {name: harshness_count, description: "The number of reviews' mean gaps: the others' score less its own."}
      - {name: harshness_total, description: Their sum.}
      - {name: harshness_squares, description: The sum of their squares.}
