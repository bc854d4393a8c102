models:
  - name: int_run_suites
    description: >-
      One row per run, model and suite, with its part in a mean of suites. A task counts once there,
      by the mean of its rates. So does a group of tasks, as its tool weighs them.
    data_tests:
      - grain: {arguments: {key: [run_id, model, suite_id]}}
    columns:
      - {name: run_id, description: The run of one or more suites.}
      - {name: model, description: The model after aliases with any settings that set it apart.}
      - {name: suite_id, description: The test suite.}
      - {name: recorded_suite_id, description: "The suite, as its records name it."}
      - {name: recorded_metric, description: "The rate that it is made of, or `pass` for cases."}
      - {name: task_id, description: "The suite that this is a rate of; else itself."}
      - {name: part_id, description: "The task, or outermost group of tasks, that counts once in a mean of suites."}
      - {name: is_alone, description: Whether the suite is a whole part by itself.}
      - {name: part_category, description: "The part's category among the items: the suite, or `(all)` and the part's name."}
      - {name: stratum, description: "What it counts in within `(all)`: a part of a mean of suites, or empty where items are pooled. Null when it does not count there."}
      - {name: share, description: Its share of the part.}
      - {name: case_weight, description: The weight of one of its cases in the part.}
      - {name: rate_count, description: The number of the part's rates.}
      - {name: suite_weight, description: "Its weight in `weighted_run_score`: the policy's for the suite, else for its task, else for its part, else the default."}
