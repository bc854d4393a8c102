models:
  - name: int_labelled_attempts
    description: >-
      One row per labelled attempt, metric and grader that gave it a value.
    columns:
      - {name: run_id, description: The run of one or more suites.}
      - {name: model, description: The model after aliases with any settings that set it apart.}
      - {name: suite_id, description: The test suite.}
      - {name: metric, description: The metric's name.}
      - {name: case_id, description: The test case within its suite.}
      - {name: attempt, description: "The number of the attempt at the case, from 1."}
      - {name: rolling_at, description: The time of a score with no run. Null in a named run.}
      - {name: grader, description: "Who or what gave the grade, or `(none)`."}
      - {name: draw_no, description: "Numbers the draws of evidence: a cluster, or a question that is in none."}
      - {name: grade, description: The grader's value.}
      - {name: label, description: The mean of people's labels.}
      - {name: is_verdict, description: Whether every person's label is 0 or 1.}
