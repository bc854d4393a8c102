models:
  - name: int_label_pairs
    description: >-
      One row per labelled attempt, metric, person and grader that gave it a value. A label that no
      grader's value meets has one row, with no grader. One that fits several runs has none.
    columns:
      - {name: run_id, description: The run of one or more suites.}
      - {name: model, description: The model after aliases with any settings that set it apart.}
      - {name: suite_id, description: The test suite.}
      - {name: metric, description: The metric's name.}
      - {name: case_id, description: The test case within its suite.}
      - {name: attempt, description: "The number of the attempt at the case, from 1."}
      - {name: rolling_at, description: The time of a score with no run. Null in a named run.}
      - {name: person, description: "Who gave the label, or `human`."}
      - {name: label, description: "The person's value, in the metric's own units; the mean, if they gave several."}
      - {name: is_counted, description: "Whether the label makes the score, because nobody else graded."}
      - {name: grader, description: "Who or what gave the grade, or `(none)`. Null when no grader gave a value."}
      - {name: grade, description: The grader's value. Null when no grader gave one.}
      - {name: cluster_id, description: The cluster. Items that share one are one draw of evidence. Null for an item that is in none.}
