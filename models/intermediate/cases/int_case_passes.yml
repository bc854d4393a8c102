models:
  - name: int_case_passes
    description: >-
      One row per run, model, suite, pass-or-fail metric and case, in runs that repeat a case.
    columns:
      - {name: run_id, description: "The run, or `(none)` for scores that name none."}
      - {name: model, description: The model after aliases with any settings that set it apart.}
      - {name: suite_id, description: The test suite.}
      - {name: metric, description: "The metric's name; `pass` for cases."}
      - {name: case_id, description: The test case within its suite.}
      - {name: cluster_id, description: The cluster. Items that share one are one draw of evidence. Null for an item that is in none.}
      - {name: attempt_count, description: "The number of attempts, with those that have an error or no value."}
      - {name: pass_count, description: "The attempts that passed, in the metric's own direction."}
