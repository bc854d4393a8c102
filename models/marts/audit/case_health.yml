models:
  - name: case_health
    description: >-
      One row per suite, metric and case in the runs that stand in the window `all`. It shows the
      cases that tell no systems apart, are flaky, or probably have a wrong key.
    data_tests:
      - grain: {arguments: {key: [suite_id, metric, case_id]}}
    columns:
      - {name: suite_id, description: The test suite.}
      - {name: metric, description: "The metric's name; `pass` for cases."}
      - {name: case_id, description: The test case within its suite.}
      - {name: system_count, description: The number of systems that have a value for it.}
      - {name: mean_score, description: "The mean over those systems of the mean of their attempts, in the metric's own units. Null when there are none."}
      - {name: discrimination, description: "The correlation, across systems, of the score on this case with that on the rest of the suite, from -1 to 1. Each other case is measured from its own mean. Null when either side does not vary."}
      - {name: finding, description: "The first that holds of `never_passed` (every value is the worst of the scale), `always_passed` (every value is the best, and none is missing), `inverted` (weak systems do better, beyond chance) and `flaky` (most systems both pass and fail it within a run). The first three need the policy's `health_min_systems`. Null when none holds, or none can be said."}
