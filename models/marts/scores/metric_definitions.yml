models:
  - name: metric_definitions
    description: >-
      One row per suite and metric.
    data_tests:
      - grain: {arguments: {key: [suite_id, metric]}}
    columns:
      - {name: suite_id, description: The test suite.}
      - {name: metric, description: The metric's name.}
      - {name: category, description: "`suite:metric`, its name in `leaderboards` and `model_comparisons`."}
      - {name: direction, description: "Whether `higher` or `lower` is better. With `unknown` there is no rank and no verdict."}
      - {name: scale_min, description: The lowest value that the policy allows. Null when it sets none.}
      - {name: scale_max, description: The highest value that the policy allows. Null when it sets none.}
      - {name: lowest, description: The lowest value held.}
      - {name: highest, description: The highest value held.}
      - {name: is_rate, description: Whether it is better when higher and lies from 0 to 1.}
      - {name: suite_name, description: Its name on the suites board. Null when it does not stand there by itself.}
      - {name: is_group, description: Whether the suite is a group of other suites.}
      - {name: worst, description: "The bad end of its scale or, with no scale, the worst value held. With no direction it is the low end."}
      - {name: best, description: The other end.}
