models:
  - name: int_case_fits
    description: >-
      One row per suite, metric and case in the runs that stand in the window `all`: how the systems
      did on it, and how that fits what they did on the rest of the suite.
    columns:
      - {name: category, description: "The suite and metric, as the metrics board names them."}
      - {name: case_id, description: The test case within its suite.}
      - {name: attempted_count, description: The number of systems that attempted it.}
      - {name: system_count, description: The number of systems that have a value for it.}
      - {name: missing_count, description: The number of its scores with no value.}
      - {name: lowest, description: The lowest of the systems' scores. Null when none has one.}
      - {name: highest, description: The highest of the systems' scores. Null when none has one.}
      - {name: mean_score, description: The mean of the systems' scores. Null when none has one.}
      - {name: compared_count, description: The number of systems in the correlations. Null when there are no correlations.}
      - {name: lowest_count, description: How many of those have its lowest score.}
      - {name: highest_count, description: How many of those have its highest score.}
      - {name: discrimination, description: The correlation of their scores on it with those on the rest of the suite. Null when either does not vary.}
      - {name: rank_correlation, description: The same with their ranks on the rest of the suite.}
