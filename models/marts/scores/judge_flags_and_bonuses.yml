models:
  - name: judge_flags_and_bonuses
    description: One row per evaluation and red flag or bonus.
    data_tests:
      - grain: {arguments: {key: [evaluation_id, kind, name]}}
    columns:
      - {name: evaluation_id, description: "The judge record: one graded output."}
      - {name: kind, description: "`red_flag` or `bonus`."}
      - {name: name, description: "The name of the flag or bonus, as first given."}
      - {name: points, description: "Its points before the cap on the total: the record's own, else the policy's."}
      - {name: is_counted, description: "False when the policy lists the rubric's flags and bonuses, and not this one."}
      - {name: explanation, description: "The record's explanation, else the policy's. Null when neither has one."}
      - {name: recorded_at, description: "The record's own time, in UTC."}
      - {name: source_file, description: The file that the record came from.}
      - {name: line, description: "The record's line or row in that file, from 1."}
      - {name: record_no, description: The warehouse's number for this version of the record. A correction gets a new one.}
