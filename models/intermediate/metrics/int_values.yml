models:
  - name: int_values
    description: >-
      One row per run, model, suite, metric, case and attempt: the mean of its graders.
    columns:
      - {name: run_id, description: The run of one or more suites.}
      - {name: model, description: The model after aliases with any settings that set it apart.}
      - {name: suite_id, description: The test suite.}
      - {name: metric, description: The metric's name.}
      - {name: case_id, description: The test case within its suite.}
      - {name: attempt, description: "The number of the attempt at the case, from 1."}
      - {name: rolling_at, description: The time of a score with no run. Null in a named run.}
      - {name: has_cases, description: Whether the run has cases with verdicts of their own in this suite.}
      - {name: value, description: The mean of the graders' values. Null when none gave one.}
      - {name: missing_count, description: "The number of scores with no value; on the suites board, of attempts with an error."}
      - {name: lowest, description: The lowest value held.}
      - {name: highest, description: The highest value held.}
      - {name: is_said_higher, description: Whether a tool declares that higher is better.}
      - {name: is_said_lower, description: Whether a tool declares that lower is better.}
      - {name: latency_ms, description: "The time taken, in milliseconds. Null when not recorded."}
      - {name: cluster_id, description: The cluster. Items that share one are one draw of evidence. Null for an item that is in none.}
      - {name: recorded_at, description: "The record's own time, in UTC. Null when it gave none."}
      - {name: record_no, description: The warehouse's number for this version of the record. A correction gets a new one.}
      - {name: classification, description: "Its outcome if the metric is a rate: `pass` above 0.5, and else `fail`. With no value it is `error`."}
