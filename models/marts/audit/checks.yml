models:
  - name: checks
    description: One row per reconciliation of this build. A build is published only if all pass.
    data_tests:
      - grain: {arguments: {key: [check_name]}}
      - holds:
          name: every_check_passes
          arguments: {rule: "has_passed"}
    columns:
      - {name: check_name, description: "What is checked, in words."}
      - {name: expected, description: The count going in.}
      - {name: found, description: The count coming out.}
      - {name: has_passed, description: Whether the two are equal.}
