models:
  - name: int_attempts
    description: >-
      One row per attempt at a case. Only `pass` is accurate; an error is an attempt too.
    columns:
      - {name: run_id, description: The run of one or more suites.}
      - {name: model, description: The model after aliases with any settings that set it apart.}
      - {name: suite_id, description: The test suite.}
      - {name: case_id, description: The test case within its suite.}
      - {name: attempt, description: "The number of the attempt at the case, from 1."}
      - {name: classification, description: "The outcome in lower case: `pass`, `error`, or a kind of failure."}
      - {name: accuracy, description: "1 for a pass and 0 for a failure. A rate, or the grade of a case with no classification, counts as itself."}
      - {name: credit, description: "Partial credit from 0 to 1: the record's own, else the policy's for its classification, else its accuracy."}
      - {name: cost_usd, description: The cost in US dollars. Null when not recorded.}
      - {name: latency_ms, description: "The time taken, in milliseconds. Null when not recorded."}
      - {name: grader, description: Who gave the verdict. Null when the record does not say.}
      - {name: cluster_id, description: The cluster. Items that share one are one draw of evidence. Null for an item that is in none.}
      - {name: tags, description: "Its tags, as a JSON object. Null when it has none."}
      - {name: recorded_at, description: "The record's own time, in UTC. Null when it gave none."}
      - {name: source_file, description: The file that the record came from.}
      - {name: line, description: "The record's line or row in that file, from 1."}
      - {name: record_no, description: The warehouse's number for this version of the record. A correction gets a new one.}
