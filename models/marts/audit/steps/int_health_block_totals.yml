models:
  - name: int_health_block_totals
    description: One row per block of records and dimension. Sums are in fixed point.
    data_tests:
      - grain: {arguments: {key: [block_no, dimension]}}
    columns:
      - {name: block_no, description: "The block of 4,096 record numbers."}
      - {name: dimension, description: "A dimension, `(holistic)` or `(weighted)`."}
      - {name: variance_count, description: The number of responses' variances between reviewers.}
      - {name: variance_total, description: Their sum.}
      - {name: score_count, description: The number of mean conciseness scores of texts; null on other dimensions.}
      - {name: score_total, description: Their sum.}
      - {name: score_squares, description: The sum of their squares.}
      - {name: length_count, description: The number of log lengths of those texts.}
      - {name: length_total, description: Their sum.}
      - {name: length_squares, description: The sum of their squares.}
      - {name: cross_total, description: The sum of conciseness times log length.}
