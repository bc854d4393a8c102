models:
  - name: int_run_models
    description: One row per run and model as its records name it.
    data_tests:
      - grain: {arguments: {key: [run_id, model]}}
    columns:
      - {name: run_id, description: The run of one or more suites.}
      - {name: model_id, description: "The model as the record names it, before aliases."}
      - {name: wanted_model, description: The name that the aliases ask for.}
      - {name: model, description: "`wanted_model`, unless that would merge two of the run's models."}
      - {name: first_record_no, description: "The first of its records, where a problem is reported."}
      - {name: recorded_at, description: "The time of its latest attempt, in UTC. Null when none has a time."}
