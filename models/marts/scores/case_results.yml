models:
  - name: case_results
    description: One row per attempt at a test case.
    data_tests:
      - grain: {arguments: {key: [run_id, model, suite_id, case_id, attempt]}}
    columns:
      - {name: run_id, description: The run of one or more suites.}
      - {name: model, description: The model after aliases with any settings that set it apart.}
      - {name: suite_id, description: The test suite.}
      - {name: case_id, description: The test case within its suite.}
      - {name: attempt, description: "The number of the attempt at the case, from 1."}
      - {name: classification, description: "The outcome in lower case: `pass`, `error`, or a kind of failure."}
      - {name: accuracy, description: "1 for a pass and 0 for a failure. A rate, or the grade of a case with no classification, counts as itself."}
      - {name: credit, description: "Partial credit from 0 to 1: the record's own, else the policy's for its classification, else its accuracy."}
      - {name: cost_usd, description: "The attempt's cost in US dollars, on the first of its rates only. Null when unknown."}
      - {name: latency_ms, description: "The time taken, in milliseconds. Null when not recorded."}
      - {name: recorded_at, description: "The record's own time, in UTC. Null when it gave none."}
      - {name: source_file, description: The file that the record came from.}
      - {name: line, description: "The record's line or row in that file, from 1."}
      - {name: grader, description: "Who gave a case its verdict. `(none)` when the record does not say, and for a rate, whose graders are in `metric_results`."}
      - {name: recorded_suite_id, description: "The suite, as its records name it. It differs from `suite_id` where a suite has several rates."}
      - {name: is_case, description: "Whether it comes from a case record, and not from scores."}
      - {name: is_first, description: "Whether this row carries the attempt's cost: true for a case, and for the first of an attempt's rates."}
