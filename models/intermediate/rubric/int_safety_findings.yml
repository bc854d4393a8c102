models:
  - name: int_safety_findings
    description: >-
      One row per response and safety pattern that fails it. Empty while the gate is off.
    data_tests:
      - grain: {arguments: {key: [record_no, response_no, pattern]}}
    columns:
      - {name: record_no, description: The warehouse's number for this version of the record. A correction gets a new one.}
      - {name: response_no, description: The response's number within its council.}
      - {name: pattern, description: The name of the safety pattern that the text matches.}
      - {name: excerpt, description: The part of the text that matches.}
