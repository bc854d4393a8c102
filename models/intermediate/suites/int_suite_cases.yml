models:
  - name: int_suite_cases
    description: >-
      One row per run, model, suite and case on the suites board. The rates of named runs stand
      there too, with errors as 0, unless the run has verdicts of its own.
    columns:
      - {name: run_id, description: The run of one or more suites.}
      - {name: model, description: The model after aliases with any settings that set it apart.}
      - {name: suite_id, description: The test suite.}
      - {name: case_id, description: The test case within its suite.}
      - {name: case_score, description: "The mean accuracy of the attempts, from 0 to 1."}
      - {name: graded_score, description: "The mean credit of the attempts, from 0 to 1."}
      - {name: attempt_count, description: The number of attempts.}
      - {name: error_count, description: "The number of attempts classified `error`. They count as failures."}
      - {name: timed_count, description: The attempts with a recorded latency.}
      - {name: timely_count, description: "Those within the setting `latency_budget_ms`."}
      - {name: recorded_at, description: "The time of its latest attempt, in UTC. Null when none has a time."}
      - {name: end_count, description: The attempts that are a plain pass or fail.}
      - {name: cluster_id, description: The cluster. Items that share one are one draw of evidence. Null for an item that is in none.}
      - {name: tags, description: "Its tags, as a JSON object. Null when it has none."}
      - {name: recorded_suite_id, description: "The suite, as its records name it."}
      - {name: recorded_metric, description: "The rate that it is made of, or `pass` for cases."}
