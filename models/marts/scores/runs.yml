models:
  - name: runs
    description: >-
      One row per run and model.
    data_tests:
      - grain: {arguments: {key: [run_id, model]}}
    columns:
      - {name: run_id, description: "The run, or `(none)` for scores that name none."}
      - {name: model, description: The model after aliases with any settings that set it apart.}
      - {name: base_model, description: "The model without its settings, after aliases."}
      - {name: settings, description: "The variant's settings that can change an answer, as a JSON object. Null when it has no variant."}
      - {name: recorded_at, description: "The time of the run: that of the system's latest record in it, in UTC. Null when none has a time."}
      - {name: load_order, description: Orders tools' runs as they were loaded. Null for other records.}
      - {name: is_finished, description: "False when its tool marked the run as cancelled, failed or still going."}
      - {name: age_rank, description: "Orders runs as the boards do, from 1 for the latest. Those with no time come last."}
