models:
  - name: int_attempt_texts
    description: >-
      One row per attempt that has a text or tokens, however many records repeat them.
    data_tests:
      - grain:
          name: an_attempt_has_one_row_of_texts
          arguments:
            key: [run_id, model, suite_id, case_id, attempt, "coalesce(cast(rolling_at as string), '')"]
    columns:
      - {name: run_id, description: The run of one or more suites.}
      - {name: model, description: The model after aliases with any settings that set it apart.}
      - {name: suite_id, description: The test suite.}
      - {name: case_id, description: The test case within its suite.}
      - {name: attempt, description: "The number of the attempt at the case, from 1."}
      - {name: rolling_at, description: The time of a score with no run. Null in a named run.}
      - {name: description, description: What the tool or record calls the case.}
      - {name: input, description: What the system was asked.}
      - {name: output, description: What it answered.}
      - {name: expected, description: The answer that was wanted.}
      - {name: reason, description: "The reason of its case, and of each metric after that metric's name and grader."}
      - {name: input_tokens, description: The tokens sent. Null when not recorded.}
      - {name: output_tokens, description: The tokens received. Null when not recorded.}
