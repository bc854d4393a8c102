models:
  - name: int_judge_adjustments
    description: One row per red flag or bonus of a judge record.
    data_tests:
      - grain: {arguments: {key: [record_no, kind, name]}}
    columns:
      - {name: record_no, description: The warehouse's number for this version of the record. A correction gets a new one.}
      - {name: kind, description: "`red_flag` or `bonus`."}
      - {name: name, description: "The name of the flag or bonus, as first given."}
      - {name: is_counted, description: "False when the policy lists the rubric's flags and bonuses, and not this one."}
      - {name: points, description: "Its points before the cap on the total: the record's own, else the policy's."}
      - {name: explanation, description: "The record's explanation, else the policy's. Null when neither has one."}
