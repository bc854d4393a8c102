models:
  - name: int_council_days
    description: One row per day, category and model. Sums are in fixed point.
    data_tests:
      - grain: {arguments: {key: [day, category, model]}}
    columns:
      - {name: day, description: "The day of the records' own time, in UTC."}
      - {name: category, description: "The council's category, or `uncategorized`."}
      - {name: model, description: "The model, after aliases."}
      - {name: council_count, description: The number of per-event normalized Borda scores.}
      - {name: council_total, description: Their sum.}
      - {name: rubric_count, description: The number of per-event mean scores.}
      - {name: rubric_total, description: Their sum.}
