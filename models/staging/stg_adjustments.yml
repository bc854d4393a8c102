models:
  - name: stg_adjustments
    description: One row per red flag or bonus of a current judge record.
    data_tests:
      - grain: {arguments: {key: [record_no, kind, name_key]}}
    columns:
      - {name: record_no, description: The warehouse's number for this version of the record. A correction gets a new one.}
      - {name: kind, description: "`red_flag` or `bonus`."}
      - {name: name, description: "The name of the flag or bonus, as first given."}
      - {name: name_key, description: The name without case or outer spaces.}
      - {name: points, description: "The points that the record gives it, if any."}
      - {name: explanation, description: "The record's explanation, if any."}
