models:
  - name: record_counts
    description: >-
      One row per kind of record: how many are current.
    data_tests:
      - grain: {arguments: {key: [kind]}}
    columns:
      - {name: kind, description: "`council`, `case` or `judge`."}
      - {name: record_count, description: The number of current records.}
      - {name: first_recorded_at, description: "The earliest of their own times, in UTC. Null when none has a time."}
      - {name: last_recorded_at, description: "The latest of their own times, in UTC. Null when none has a time."}
