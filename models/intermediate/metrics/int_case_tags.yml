models:
  - name: int_case_tags
    description: >-
      One row per run, model, suite and case that has tags. Its attempts, metrics and graders all
      speak for it.
    columns:
      - {name: run_id, description: The run of one or more suites.}
      - {name: model, description: The model after aliases with any settings that set it apart.}
      - {name: suite_id, description: The test suite.}
      - {name: case_id, description: The test case within its suite.}
      - {name: tags, description: "Its tags, as a JSON object. One on which its records disagree is `(mixed)`."}
