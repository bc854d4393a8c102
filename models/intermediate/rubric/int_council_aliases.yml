models:
  - name: int_council_aliases
    description: One row per council and alias that occurs in it.
    data_tests:
      - grain: {arguments: {key: [record_no, alias]}}
    columns:
      - {name: record_no, description: The warehouse's number for this version of the record. A correction gets a new one.}
      - {name: alias, description: The name as the record gives it.}
      - {name: model, description: The name that the policy gives it.}
      - {name: is_applied, description: "False where it would merge two responses, or two reviewers."}
