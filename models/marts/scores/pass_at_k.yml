models:
  - name: pass_at_k
    description: >-
      One row per run, model, suite, pass-or-fail metric and k, in runs that repeat a case. An error
      or a missing value is a failure. Where lower is better, 0 is the pass.
    data_tests:
      - grain: {arguments: {key: [run_id, model, suite_id, metric, k]}}
    columns:
      - {name: run_id, description: "The run, or `(none)` for all the scores up to `as_of` that name none."}
      - {name: model, description: The model after aliases with any settings that set it apart.}
      - {name: suite_id, description: The test suite.}
      - {name: metric, description: "The metric's name; `pass` for cases."}
      - {name: k, description: "The number of attempts, from 1 to the most that a case has, or to the policy's `max_k`."}
      - {name: pass_at_k, description: "The chance that at least one of k attempts passes, from 0 to 1, averaged over the cases."}
      - {name: pass_at_k_ci_low, description: The lower end of its 95% interval. A cluster is one draw.}
      - {name: pass_at_k_ci_high, description: The upper end of its 95% interval.}
      - {name: pass_all_k, description: "The chance that all of k attempts pass, from 0 to 1, averaged over the cases."}
      - {name: pass_all_k_ci_low, description: The lower end of its 95% interval. A cluster is one draw.}
      - {name: pass_all_k_ci_high, description: The upper end of its 95% interval.}
      - {name: case_count, description: The number of cases with k attempts or more. The others are left out of this row.}
