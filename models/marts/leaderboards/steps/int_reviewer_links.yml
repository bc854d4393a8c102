models:
  - name: int_reviewer_links
    description: >-
      One row per block of records and pair of reviewers who scored the same responses. Sums are in
      fixed point.
    data_tests:
      - grain: {arguments: {key: [block_no, reviewer_a, reviewer_b]}}
    columns:
      - {name: block_no, description: "The block of 4,096 record numbers."}
      - {name: reviewer_a, description: The reviewer whose name sorts first.}
      - {name: reviewer_b, description: The other.}
      - {name: weight, description: The sum over shared responses of one over their number of scores.}
