models:
  - name: int_metrics
    description: >-
      One row per suite and metric: its direction and scale, and where it stands on the boards.
    data_tests:
      - grain: {arguments: {key: [category]}}
    columns:
      - {name: suite_id, description: The test suite.}
      - {name: metric, description: The metric's name.}
      - {name: category, description: "`suite:metric`, its name in `leaderboards` and `model_comparisons`."}
      - {name: direction, description: "Whether `higher` or `lower` is better. With `unknown` there is no rank and no verdict."}
      - {name: scale_min, description: The lowest value that the policy allows. Null when it sets none.}
      - {name: scale_max, description: The highest value that the policy allows. Null when it sets none.}
      - {name: lowest, description: The lowest value held.}
      - {name: highest, description: The highest value held.}
      - {name: shares_from, description: "0 where the values lie from 0 to 1, and -1 where from -1 to 0. Null otherwise."}
      - {name: bottom, description: "The low end of its scale: the declared one, else that of a share. Null when it has none."}
      - {name: top, description: "The high end of its scale, likewise."}
      - {name: is_rate, description: Whether it is better when higher and lies from 0 to 1.}
      - {name: is_group, description: Whether the suite is a group of other suites.}
      - {name: has_strays, description: Whether only a minority of its values keeps it from being a rate.}
      - {name: suite_name, description: Its name on the suites board. Null when it does not stand there by itself.}
